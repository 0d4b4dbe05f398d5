# The manual, completions, installing and packaging. Included by the top Makefile.

TOPICS := $(filter-out $(PROGRAMS) $(WRAPPERS),$(basename $(notdir $(wildcard docs/*.md))))

# What is installed under $(PREFIX)/share and has to be made first, by its path there.
MADE_FILES := $(patsubst %,man/man1/%.1,$(PROGRAMS) $(WRAPPERS)) \
	$(patsubst %,man/man7/%.7,foldutils $(addprefix foldutils-,$(filter-out foldutils,$(TOPICS)))) \
	$(PROGRAMS:%=bash-completion/completions/%) $(PROGRAMS:%=zsh/site-functions/_%)
SHARED_FILES := contrib/chromium.signatures contrib/foldutils.mk contrib/spark/foldutils_spark.py
DESTINATION = $(DESTDIR)$(PREFIX)

.PHONY: man install uninstall dist deb

$(BUILD)/share/man/man1/%.1: docs/%.md contrib/packaging/man-page | needs-manual
	@mkdir -p $(@D)
	contrib/packaging/man-page $< $* 1 $(VERSION) >$@

$(BUILD)/share/man/man7/foldutils-%.7: docs/%.md contrib/packaging/man-page | needs-manual
	@mkdir -p $(@D)
	contrib/packaging/man-page $< foldutils-$* 7 $(VERSION) >$@

$(BUILD)/share/man/man7/%.7: docs/%.md contrib/packaging/man-page | needs-manual
	@mkdir -p $(@D)
	contrib/packaging/man-page $< $* 7 $(VERSION) >$@

$(BUILD)/share/bash-completion/completions/%: $(BUILD)/bin/% contrib/completion/generate
	@mkdir -p $(@D)
	contrib/completion/generate bash $< >$@

$(BUILD)/share/zsh/site-functions/_%: $(BUILD)/bin/% contrib/completion/generate
	@mkdir -p $(@D)
	contrib/completion/generate zsh $< >$@

man: $(MADE_FILES:%=$(BUILD)/share/%) ## build the man pages and completions

install: all man ## install under $(DESTDIR)$(PREFIX)
	umask 022 && for directory in bin share/foldutils $(addprefix share/,$(sort $(dir $(MADE_FILES)))); do \
		mkdir -p "$(DESTINATION)/$$directory" || exit; done
	install -m 755 $(BINARIES) $(WRAPPERS:%=contrib/bin/%) "$(DESTINATION)/bin"
	install -m 644 $(SHARED_FILES) "$(DESTINATION)/share/foldutils"
	@for file in $(MADE_FILES); do \
		install -m 644 $(BUILD)/share/$$file "$(DESTINATION)/share/$$file" || exit; done

uninstall: ## remove what install put there
	@for file in $(addprefix bin/,$(PROGRAMS) $(WRAPPERS)) \
		$(addprefix share/,$(MADE_FILES) $(addprefix foldutils/,$(notdir $(SHARED_FILES)))); do \
		rm -f "$(DESTINATION)/$$file" || exit; done
	@rmdir "$(DESTINATION)/share/foldutils" 2>/dev/null || true

dist: ## pack the source
	rm -rf $(BUILD)/dist
	mkdir -p $(BUILD)/dist/foldutils-$(VERSION)
	cp -R Makefile README.md CHANGELOG.md cmd contrib docs lib proto t .ci .clang-format .clang-tidy \
		.flake8 .gitignore $(BUILD)/dist/foldutils-$(VERSION)
	cd $(BUILD)/dist && tar --exclude __pycache__ -czf ../foldutils-$(VERSION).tar.gz foldutils-$(VERSION)
	rm -rf $(BUILD)/dist

deb: all man needs-deb ## make a Debian package
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR='$(abspath $(BUILD))/deb/debian/foldutils'
	contrib/packaging/make-deb $(BUILD)/deb $(VERSION)

# Rules for profiles, to include from a GNU Makefile. See foldutils-make(7).
#
# Every recipe writes with -o, which replaces its target all at once, and none is a pipeline,
# whose first stages could fail unseen.

PGO_PROFILE ?= default.pgo
PGO_SOURCES ?= profiles
PGO_THRESHOLD ?= 0.7

# $(1) is the suffix of the input, which may also be gzipped, and $(2) the command.
define foldutils_converter
%.folded: %.$(1)
	$(2) -o '$$@' -- '$$<'
%.folded: %.$(1).gz
	$(2) -o '$$@' -- '$$<'
endef

$(eval $(call foldutils_converter,dtrace,dtrace2folded $$(DTRACE2FOLDED_FLAGS)))
$(eval $(call foldutils_converter,perf,perf2folded $$(PERF2FOLDED_FLAGS)))
$(eval $(call foldutils_converter,bpftrace,bpftrace2folded $$(BPFTRACE2FOLDED_FLAGS)))
$(eval $(call foldutils_converter,stackprof,stackprof-clean $$(STACKPROF_CLEAN_FLAGS)))
$(eval $(call foldutils_converter,dump,stackprof-clean $$(STACKPROF_CLEAN_FLAGS)))
$(eval $(call foldutils_converter,pprof,pprof2folded $$(PPROF2FOLDED_FLAGS)))
$(eval $(call foldutils_converter,tree,tree2folded $$(TREE2FOLDED_FLAGS)))

# Starts a recipe that has a file, $$scratch, which goes however the recipe ends.
foldutils_scratch = set -e; scratch=$$(mktemp); trap 'rm -f "$$scratch"' EXIT; trap 'exit 2' HUP INT TERM

%.folded: %.perf.data
	$(foldutils_scratch); perf script -i '$<' >"$$scratch"; \
	perf2folded $(PERF2FOLDED_FLAGS) -o '$@' "$$scratch"

%.pb.gz: %.folded
	folded2pprof $(FOLDED2PPROF_FLAGS) -o '$@' -- '$<'

%.svg: %.folded
	folded2svg $(FOLDED2SVG_FLAGS) -o '$@' -- '$<'

# Including this file must not change what plain `make` does.
foldutils_goal := $(.DEFAULT_GOAL)

# With no committed profile yet, the new one is compared with itself, which refuses an empty one.
.PHONY: pgo-refresh
pgo-refresh: $(PGO_SOURCES)
	@$(foldutils_scratch); pprof-merge -o "$$scratch" -- $(PGO_SOURCES); \
	if [ -e '$(PGO_PROFILE)' ]; then base='$(PGO_PROFILE)'; else base=$$scratch; fi; \
	status=0; score=$$(pprof-similar $(PPROF_SIMILAR_FLAGS) --threshold '$(PGO_THRESHOLD)' -- "$$base" "$$scratch") || status=$$?; \
	[ $$status -le 1 ] || exit $$status; \
	if [ $$status = 0 ] && [ "$$base" != "$$scratch" ]; then \
		echo '$(PGO_PROFILE): kept, with a similarity of' "$${score%%[!0-9.]*}"; \
	else \
		pprof-merge -o '$(PGO_PROFILE)' "$$scratch"; echo '$(PGO_PROFILE): replaced'; \
	fi

.DEFAULT_GOAL := $(foldutils_goal)

# Rules for profiles, to include from a GNU Makefile. See foldutils-make(7).
#
# Every recipe writes with -o, which replaces its target all at once, and none is a pipeline,
# whose first stages could fail unseen.

PGO_PROFILE ?= default.pgo
PGO_SOURCES ?= profiles
PGO_THRESHOLD ?= 0.7

# make would end a command at a line break, even between quotes, so the shell gets it as a variable.
define FOLDUTILS_NEWLINE


endef
export FOLDUTILS_NEWLINE

# Every name reaches the shell through this, as one word that stays text.
foldutils_quote = '$(subst $(FOLDUTILS_NEWLINE),'"$$FOLDUTILS_NEWLINE"',$(subst ','\'',$(1)))'
foldutils_files = -o $(call foldutils_quote,$@) -- $(call foldutils_quote,$<)

# What the name of every target starts with, and the command that makes room for one.
foldutils_out := $(if $(FOLDUTILS_OUTPUT),$(FOLDUTILS_OUTPUT:/=)/)
foldutils_mkdir = $(if $(foldutils_out),@mkdir -p -- "$$(dirname -- $(call foldutils_quote,$@))")

# $(1) is the suffix of the input, $(2) the program and $(3) the variable that holds its flags.
define foldutils_rule
$(foldutils_out)%.folded: %.$(1)
	$$(foldutils_mkdir)
	$(2) $$($(3)) $$(foldutils_files)
endef

# The same for several suffixes, each of which may be followed by that of a compression.
foldutils_converter = $(foreach suffix,$(1) $(1:=.gz) $(1:=.zst),$(eval $(call foldutils_rule,$(suffix),$(2),$(3))))

$(call foldutils_converter,dtrace,dtrace2folded,DTRACE2FOLDED_FLAGS)
$(call foldutils_converter,perf perf.data,perf2folded,PERF2FOLDED_FLAGS)
$(call foldutils_converter,bpftrace,bpftrace2folded,BPFTRACE2FOLDED_FLAGS)
$(call foldutils_converter,stackprof dump,stackprof-clean,STACKPROF_CLEAN_FLAGS)
$(call foldutils_converter,pprof,pprof2folded,PPROF2FOLDED_FLAGS)
$(call foldutils_converter,tree,tree2folded,TREE2FOLDED_FLAGS)
$(call foldutils_converter,cpuprofile heapprofile,cpuprofile2folded,CPUPROFILE2FOLDED_FLAGS)
$(call foldutils_converter,jfr,jfr2folded,JFR2FOLDED_FLAGS)
$(call foldutils_converter,sample,sample2folded,SAMPLE2FOLDED_FLAGS)
$(call foldutils_converter,xctrace xctrace.xml,xctrace2folded,XCTRACE2FOLDED_FLAGS)
$(call foldutils_converter,threads,threads2folded,THREADS2FOLDED_FLAGS)
$(call foldutils_converter,trace trace.json,trace2folded,TRACE2FOLDED_FLAGS)
$(call foldutils_converter,speedscope speedscope.json,speedscope2folded,SPEEDSCOPE2FOLDED_FLAGS)

# These are suffixes of targets too, so they can be recordings only if targets are elsewhere.
ifneq ($(foldutils_out),)
$(eval $(call foldutils_rule,pb.gz,pprof2folded,PPROF2FOLDED_FLAGS))
$(call foldutils_converter,folded,folded-merge,FOLDED_MERGE_FLAGS)
endif

# Starts a recipe that has a directory, $$scratch, which goes however the recipe ends.
foldutils_scratch = set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; trap 'exit 2' HUP INT TERM

$(foldutils_out)%.pb.gz: $(foldutils_out)%.folded
	folded2pprof $(FOLDED2PPROF_FLAGS) $(foldutils_files)

$(foldutils_out)%.svg: $(foldutils_out)%.folded
	folded2svg $(FOLDED2SVG_FLAGS) $(foldutils_files)

# Including this file must not change what plain `make` does.
foldutils_goal := $(.DEFAULT_GOAL)

# make would run what follows a `;` among prerequisites as a command.
foldutils_prerequisites = $(foreach source,$(PGO_SOURCES),$(if $(findstring ;,$(source)),,$(source)))

# The shell splits $$sources into words and expands globs, as make does, and does nothing else to it.
# Both profiles are trimmed alike before they are compared. With no committed profile yet, the new
# one is compared with itself, which refuses an empty one.
.PHONY: pgo-refresh
pgo-refresh: $(foldutils_prerequisites)
	@$(foldutils_scratch); profile=$(call foldutils_quote,$(PGO_PROFILE)); \
	sources=$(call foldutils_quote,$(subst \ ,[[:blank:]],$(PGO_SOURCES))); \
	new=$$scratch/fresh; old=$$profile; [ -e "$$old" ] || old=$$new; \
	pprof-merge $(if $(PGO_SHARES),--shares $(call foldutils_quote,$(PGO_SHARES))) -o "$$new" -- $$sources; \
	pprof2folded --list-types -o "$$scratch/types" "$$new"; \
	if ! grep -q '^cpu/' "$$scratch/types" && grep -qv '^samples/count' "$$scratch/types"; then \
		echo 'pgo-refresh: PGO needs CPU profiles, but the sample types are:' >&2; \
		cut -f 1 "$$scratch/types" >&2; exit 2; \
	fi; \
	$(if $(PGO_TRIM),pprof-trim $(PGO_TRIM) -o "$$scratch/committed" -- "$$old"; old=$$scratch/committed; \
	pprof-trim $(PGO_TRIM) -o "$$new" "$$new";) \
	status=0; score=$$(pprof-similar $(PPROF_SIMILAR_FLAGS) --threshold $(call foldutils_quote,$(PGO_THRESHOLD)) -- "$$old" "$$new") || status=$$?; \
	[ $$status -le 1 ] || exit $$status; \
	if [ $$status = 0 ] && [ -e "$$profile" ]; then \
		printf '%s: kept, with a similarity of %s\n' "$$profile" "$${score%%[!0-9.]*}"; \
	else \
		pprof-merge -o "$$profile" "$$new"; printf '%s: replaced\n' "$$profile"; \
	fi

.DEFAULT_GOAL := $(foldutils_goal)

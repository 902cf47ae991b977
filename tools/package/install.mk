# make install, uninstall and deb. The Makefile includes this.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/graphkiln
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions
HELPERDIR = $(LIBDIR)/graphkiln
MAINTAINER ?= The graphkiln authors

TOPICS = $(patsubst docs/%.md,$(BUILD)/man/graphkiln-%.7,$(wildcard docs/*.md))
PC_FILES = $(LIBRARIES:lib%=$(BUILD)/%.pc)

# All that is installed, as calls of $1 with a way to copy, a folder and its files.
define manifest
$(call $1,install -m 755,$(BINDIR),$(BUILD)/graphkiln)
$(call $1,install -m 644,$(LIBDIR),$(STATIC) $(SHARED:=.$(ABI)))
$(call $1,cp -Pf,$(LIBDIR),$(SHARED))
$(call $1,install -m 644,$(LIBDIR)/pkgconfig,$(PC_FILES))
$(call $1,install -m 644,$(INCLUDEDIR)/graphkiln,$(wildcard include/graphkiln/*.h))
$(call $1,install -m 644,$(MANDIR)/man1,$(BUILD)/man/graphkiln.1)
$(call $1,install -m 644,$(MANDIR)/man7,$(TOPICS))
$(call $1,install -m 644,$(BASHDIR),tools/package/bash/graphkiln)
$(call $1,install -m 644,$(ZSHDIR),tools/package/zsh/_graphkiln)
$(call $1,install -m 644,$(DOCDIR),CHANGELOG.md LICENSE)
$(call $1,install -m 644,$(DOCDIR)/examples,$(wildcard docs/examples/*.c))
$(if $(WANTED_HELPER),$(call $1,install -m 755,$(HELPERDIR),$(HELPER) $(ARROW_SHIPPED)))
$(if $(WANTED_HELPER),$(call $1,cd "$(DESTDIR)$(HELPERDIR)" && ln -srf,$(BINDIR),$(notdir $(HELPER))))
$(if $(and $(WANTED_HELPER),$(ARROW_NOTICES)),$(call $1,install -m 644,$(DOCDIR)/arrow,$(ARROW_NOTICES)))
endef
put = @umask 022 && mkdir -p "$(DESTDIR)$2" && $1 $3 "$(DESTDIR)$2"
remove = @rm -f $(foreach name,$(notdir $3),"$(DESTDIR)$2/$(name)")
OWN_FOLDERS = "$(DESTDIR)$(INCLUDEDIR)/graphkiln" "$(DESTDIR)$(HELPERDIR)" "$(DESTDIR)$(DOCDIR)/examples" \
    "$(DESTDIR)$(DOCDIR)/arrow" "$(DESTDIR)$(DOCDIR)"
TELL_LOADER = @if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then /sbin/ldconfig; fi
# Gives what root has built in build/ to the clone's owner, who could otherwise not build there again.
GIVE_BACK = [ "$$(id -u)" != 0 ] || [ ! -d build ] || chown -fhR --from=0 --reference=. build

.PHONY: install uninstall deb $(PC_FILES)

$(BUILD)/man/graphkiln.1: $(BUILD)/graphkiln README.md tools/package/man-page
	@mkdir -p $(@D) && tools/package/man-page $(VERSION) $< > $@

$(TOPICS): $(BUILD)/man/graphkiln-%.7: docs/%.md README.md tools/package/man-page
	@mkdir -p $(@D) && tools/package/man-page $(VERSION) $< > $@

# They hold the folders, which may differ from one call to the next.
$(PC_FILES): $(BUILD)/%.pc: tools/package/%.pc.in
	@mkdir -p $(@D) && rm -f $@ && sed -e 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBDIR@|$(LIBDIR:$(PREFIX)/%=$${prefix}/%)|' \
	    -e 's|@INCLUDEDIR@|$(INCLUDEDIR:$(PREFIX)/%=$${prefix}/%)|' \
	    -e 's|@LIBS@|$(LIBS)|; s|@SERVER_LIBS@|$(SERVER_LIBS)|' $< > $@

install:
	@tools/install-packages build package
	+@trap '$(GIVE_BACK)' EXIT; trap 'exit 1' INT TERM; \
	    $(SUBMAKE) -s $(PC_FILES) all helper $(BUILD)/man/graphkiln.1 $(TOPICS)
	$(call manifest,put)
	$(TELL_LOADER)
	@echo "Installed graphkiln $(VERSION) under $(DESTDIR)$(PREFIX)"

uninstall:
	$(call manifest,remove)
	@for folder in $(OWN_FOLDERS); do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done
	$(TELL_LOADER)

deb:
	@tools/install-packages build package
	@rm -rf $(BUILD)/deb
	+@$(MAKE) --no-print-directory install DESTDIR=$(abspath $(BUILD))/deb/debian/graphkiln PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) ZSHDIR=/usr/share/zsh/vendor-completions
	@tools/package/deb $(BUILD) $(VERSION) "$(MAINTAINER)" libxxhash-dev $(D3_MODULES:%=node-d3-%)

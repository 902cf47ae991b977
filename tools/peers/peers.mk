# The programs that `make compat` and `make bench` compare graphkiln with, and what `make test` needs
# from PyPI. None is linked or shipped.

PEERS ?= build/peers
export PEERS := $(abspath $(PEERS))

.PHONY: peers
peers: $(PEERS)/java $(PEERS)/neo4j

$(PEERS)/java:
	@mkdir -p $(@D) && java=$$(tools/peers/find-java $(PEERS)/jdk) && ln -sf "$$java" $@

$(PEERS)/neo4j: tools/peers/pom.xml
# The second waits for the first, since two runs of Maven cannot share its folder of downloads.
$(PEERS)/cypher-shell: tools/peers/cypher-shell.xml | $(PEERS)/neo4j
$(PEERS)/neo4j $(PEERS)/cypher-shell:
	@rm -rf $@ $@.new
	mvn -q -B -f $(filter %.xml,$^) dependency:copy-dependencies -DoutputDirectory=$@.new >&2
	@mv $@.new $@

# A Python environment for each list of packages.
$(PEERS)/%/installed: tools/peers/%.txt
	@rm -rf $(@D) && $(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $< >&2
	@touch $@

# Builds the Python package in $(BUILD)/python, from where it can be imported as it is. backend.py makes
# a wheel of that folder. The Makefile includes this.

PACKAGE = $(BUILD)/python/graphkiln
NATIVE_FILES = $(wildcard tools/python/native/*.[ch])
NATIVE_OBJECTS = $(call objects,tools/python/native/*.c)
PYTHON_INCLUDE = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
NATIVE_FLAGS = -isystem $(PYTHON_INCLUDE) -DPy_LIMITED_API=0x030B0000 -DPY_SSIZE_T_CLEAN
PACKAGE_FILES = $(wildcard $(addprefix tools/python/graphkiln/,*.py *.pyi py.typed))

.PHONY: python python-package wheel lint-python
programs: python-package
lint: lint-python

python:
	@tools/install-packages build python
	+@$(SUBMAKE) python-package

wheel:
	@tools/install-packages build python pip
	$(PYTHON) -m pip wheel --no-deps --config-settings build=$(BUILD) --wheel-dir $(BUILD) .

# The library seeks graphkiln-arrow beside the extension, and the helper its libraries beside itself.
python-package: $(PACKAGE)/_native.abi3.so $(BUILD)/graphkiln $(WANTED_HELPER)
	@find $(PACKAGE) $(if $(WANTED_HELPER),-xtype,-type) l -delete
	@ln -srf $(PACKAGE_FILES) $(filter-out $<,$^) $(if $(WANTED_HELPER),$(ARROW_SHIPPED)) $(PACKAGE)

$(NATIVE_OBJECTS): INTERNAL = $(NATIVE_FLAGS)

# The library is linked in and hidden, so that it cannot clash with another copy in the process.
$(PACKAGE)/_native.abi3.so: $(NATIVE_OBJECTS) $(BUILD)/libgraphkiln.a
	$(LINK) -shared -Wl,--exclude-libs,ALL

lint-python:
	@tools/install-packages build python lint
	@clang-format --dry-run --Werror $(NATIVE_FILES)
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy tools/python
	@echo $(filter %.c,$(NATIVE_FILES)) | xargs -P $(JOBS) -n 4 sh -c \
	    'clang-tidy --quiet "$$@" -- $(LANGUAGE) $(WARNINGS) -Iinclude $(NATIVE_FLAGS) $(TIDY_DEPTH) \
	    2>/dev/null' clang-tidy

"""Makes a wheel of the build, installs it outside the checkout, and uses it."""
import os
import re
import sys

import pyarrow as pa
import pyarrow.parquet
import pytest

from harness import BUILD, INSTRUMENTED, PRODUCERS, ROOT

USE = """
import graphkiln, importlib.util
assert not importlib.util.find_spec("pyarrow")
graphkiln.build(graphkiln.suggest("people.parquet"), "g.gk")
print(graphkiln.__file__, list(graphkiln.open("g.gk").query("MATCH (p) RETURN p.name")))
"""


@pytest.mark.skipif(INSTRUMENTED, reason="a wheel has no instruments")
def test_a_wheel_works_by_itself(folder):
    pa.parquet.write_table(pa.table({"id": [1, 2], "name": ["Ada", "Bo"]}), "people.parquet")
    folder.write("use.py", USE)
    pip = f"{PRODUCERS}/bin/python -m pip --quiet --disable-pip-version-check --no-cache-dir"
    folder.shell(
        f"{pip} wheel --no-index --no-build-isolation {ROOT}"
        f" --config-settings build={os.path.relpath(BUILD, ROOT)} --config-settings compression=0"
        f" && {sys.executable} -m venv --without-pip env"
        f" && PYTHONPATH= {pip} --python env/bin/python install --no-index --no-compile *.whl"
        " && rm *.whl && ln -s env/bin/graphkiln linked"
    )
    (package,) = folder.path.glob("env/lib/*/site-packages/graphkiln")

    def run(command):
        return folder.shell(f"env -i PATH=/usr/bin:/bin {command}").stdout

    assert run("env/bin/python use.py") == f"{package}/__init__.py [('Ada',), ('Bo',)]\n"
    for command in ["env/bin/graphkiln", "./linked", "env/bin/python -m graphkiln"]:
        assert "name: string" in run(f"{command} info g.gk")
    assert "label: Person" in run("env/bin/graphkiln suggest people.parquet")

    linked = run(f"ldd {package}/graphkiln {package}/graphkiln-arrow {package}/_native.abi3.so")
    outside = re.findall(rf"(\S+)\.so\S* => (?!{folder.path})", linked)
    assert set(outside) <= set("libc libm libdl librt libpthread libgcc_s libstdc++ libz".split())
    assert "libarrow" not in run(f"ldd {package}/_native.abi3.so")
    (licences,) = package.parent.glob("graphkiln-*.dist-info/licenses")
    for name in ["LICENSE", "liblmdb0/copyright", "liblzma5/copyright", "common-licenses/LGPL-3"]:
        assert (licences / name).stat().st_size
    folder.shell("rm -r env")

"""What `make install` and `make deb` give, used from outside the checkout."""
import os
import re
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness import BUILD, INSTRUMENTED, ROOT, Folder, says, table

pytestmark = pytest.mark.skipif(INSTRUMENTED, reason="these are of the ordinary build")
HEADERS = sorted((ROOT / "include/graphkiln").glob("*.h"))


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def make(*words):
    """All of them write the same files under BUILD, so they take turns."""
    command = ["flock", BUILD, "make", "-s", "-C", ROOT, f"BUILD={BUILD}", *words]
    return output(*command, env={**os.environ, "MAKEFLAGS": ""})


def files_in(path):
    return sorted(str(at.relative_to(path)) for at in path.rglob("*") if not at.is_dir())


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("prefix")
    make("install", "PREFIX=/opt/kiln", f"DESTDIR={path}")
    return path / "opt/kiln"


def as_user(folder, prefix, script):
    return folder.shell(
        f"set -e; export PATH={prefix}/bin:$PATH LD_LIBRARY_PATH={prefix}/lib MANWIDTH=100"
        f" MANPATH={prefix}/share/man PKG_CONFIG_PATH={prefix}/lib/pkgconfig"
        f" PKG_CONFIG_SYSROOT_DIR={prefix.parent.parent}; {script}"
    )


def compile_example(prefix, name, flags):
    source = prefix / f"share/doc/graphkiln/examples/{name}.c"
    return f"${{CC:-cc}} -Wall -Wextra -Werror {source} {flags} -o {name}"


def test_uninstall_removes_all_that_was_installed_and_no_more(tmp_path):
    stage = Folder(tmp_path / "with a space")
    stage.write("usr/local/lib/libother.so", "")
    make("install", f"DESTDIR={stage.path}")
    assert "usr/local/bin/graphkiln" in files_in(stage.path)
    make("uninstall", f"DESTDIR={stage.path}")
    assert files_in(stage.path) == ["usr/local/lib/libother.so"]
    assert not list(stage.path.rglob("*graphkiln*"))


@pytest.mark.skipif(os.geteuid() != 0, reason="this is about root in another user's clone")
def test_what_root_builds_belongs_to_the_owner_of_the_clone(folder):
    """The compiler fails, which is quick, and must make no difference."""
    for name in ["Makefile", "README.md", "docs", "include", "src", "tools"]:
        (folder.path / name).symlink_to(ROOT / name)
    os.chown(folder.path, 1234, 1234)
    folder.shell("MAKEFLAGS= make install BUILD=build CC=false ARROW=no DESTDIR=stage", code=2)
    build = folder.path / "build"
    assert (build / "graphkiln.pc").exists()
    assert {path.lstat().st_uid for path in [build, *build.rglob("*")]} == {1234}


@pytest.mark.parametrize("kind", ["a", "so"])
@pytest.mark.parametrize("server", [False, True])
def test_a_library_exports_what_its_headers_declare(prefix, server, kind):
    text = "".join(path.read_text() for path in HEADERS if (path.stem == "server") == server)
    declared = set(re.findall(r"^\w[^(\n]*\b(gk_\w+)\(", text, re.M))
    library = prefix / f"lib/libgraphkiln{'-server' if server else ''}.{kind}"
    names = output("nm", "--defined-only", "-Dj" if kind == "so" else "-gj", library)
    assert set(names.split()) == declared


@pytest.mark.parametrize(
    "flags",
    [
        "$(pkg-config --cflags --libs graphkiln)",
        "$(pkg-config --static --cflags --libs graphkiln"
        r" | sed -E 's/-l(graphkiln\S*)/-l:lib\1.a/g')",
    ],
    ids=["shared", "static"],
)
def test_the_examples_compile_through_pkg_config(folder, prefix, flags):
    steps = [compile_example(prefix, name, flags) for name in ["insert", "read", "query"]]
    steps += ["./insert s.gk; ./read s.gk; ./query s.gk"]
    assert as_user(folder, prefix, ";".join(steps)).stdout == "Bo\nBo\n"
    needed = output("readelf", "-d", folder.path / "read", prefix / "lib/libgraphkiln.so")
    assert needed.count("[libgraphkiln.so.1]") == (1 if "static" in flags else 2)
    assert "microhttpd" not in needed and "gnutls" not in needed


def test_a_program_serves_a_store_through_the_library(ports, prefix):
    flags = "$(pkg-config --cflags --libs graphkiln-server)"
    as_user(ports, prefix, compile_example(prefix, "serve", flags))
    script = """coproc ./serve store.gk secret
        read -r url <&"${COPROC[0]}"
        curl -sf -u graphkiln:secret "$url/vertex?label=Port&key=Ardvey"
        echo >&"${COPROC[1]}"; wait"""
    says(as_user(ports, prefix, script).stdout, '"Ardvey"')


def test_each_header_stands_alone_and_serves_cpp(folder, prefix):
    folder.write("t.cc", "#include <graphkiln/graphkiln.h>\nint main() { return !gk_version(); }")
    strict = "-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags graphkiln)"
    script = f"""cc -std=c11 {strict} -fsyntax-only {prefix}/include/graphkiln/*.h
        c++ {strict} t.cc $(pkg-config --libs graphkiln) && ./a.out
        echo "graphkiln $(pkg-config --modversion graphkiln)"; graphkiln --version"""
    first, second = as_user(folder, prefix, script).stdout.splitlines()
    assert first == second
    says((ROOT / "CHANGELOG.md").read_text(), f"## {first.split()[1]}")


def build_from_parquet(folder, program, code=0):
    pq.write_table(pa.table({"id": [1]}), folder.path / "t.parquet")
    folder.prepare(table(file="t.parquet"), {})
    return folder.shell(f"PATH=/usr/bin {program} build mapping.yaml -o p.gk --force", code=code)


def test_the_installed_helper_needs_nothing_of_the_checkout(folder, prefix):
    says(build_from_parquet(folder, prefix / "bin/graphkiln").stderr, "1 stored")
    assert str(ROOT) not in output("ldd", (prefix / "bin/graphkiln-arrow").resolve())


def test_without_the_helper_the_program_says_how_to_get_it(folder, tmp_path):
    make("install", "ARROW=no", f"PREFIX={tmp_path}/bare", "DESTDIR=/.")
    assert not list(tmp_path.rglob("*arrow*.so*"))
    failed = build_from_parquet(folder, "bare/bin/graphkiln", code=1)
    says(failed.stderr, "t.parquet", "need the program graphkiln-arrow", "make arrow")


def test_man_pages(folder, prefix):
    done = as_user(folder, prefix, "man --warnings graphkiln graphkiln-mapping graphkiln-query")
    assert done.stderr == ""
    says(done.stdout, "--max-bad-rows N|all", "--tls-cert FILE", "default: error", "UNION ALL")
    for name, section in set(re.findall(r"(graphkiln-[\w-]+)\((\d)\)", done.stdout)):
        assert (prefix / f"share/man/man{section}/{name}.{section}").exists()


def test_the_debian_package(tmp_path):
    package = Path(make("deb").split("Built ")[1].strip())
    depends = re.findall(r"(?:^|, )([\w.+-]+)", output("dpkg-deb", "-f", package, "Depends"))
    output("dpkg-deb", "-x", package, tmp_path)
    Folder(tmp_path).shell(f"usr/bin/graphkiln build {ROOT}/testdata/demo/mapping.yaml -o s.gk")
    libraries = re.findall(r"\[(.*)\]", output("readelf", "-d", tmp_path / "usr/bin/graphkiln"))
    provided = output("dpkg-query", "-L", *depends)
    assert len(libraries) > 10 and "tzdata" in depends
    assert "/usr/share/zoneinfo/US/Pacific\n" in provided
    assert [name for name in libraries if f"/{name}\n" not in provided] == []
    assert not [name for name in depends if name.endswith("-dev")]
    build_from_parquet(Folder(tmp_path), "usr/bin/graphkiln")
    assert (tmp_path / "usr/share/doc/graphkiln/arrow/NOTICE.txt").exists() or "parquet" in str(
        depends
    )

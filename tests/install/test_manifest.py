import re
from urllib.parse import urlsplit

import pytest
from lxml import etree

from geda.install.manifest import personal_manifest
from geda.install.resources import ADDIN, MANIFEST
from tests import needs


@pytest.fixture
def manifest():
    return etree.parse(MANIFEST).getroot()


@pytest.mark.parametrize(
    "content", [MANIFEST.read_bytes(), personal_manifest(8000, 'a&b"<c')], ids=["bundled", "own"]
)
def test_it_is_valid_against_microsofts_schemas(content):
    folder = needs.shared("office-schemas")
    manifest = etree.fromstring(content)
    etree.strip_elements(manifest, "{*}Runtimes")  # newer than the schemas
    etree.XMLSchema(file=str(folder / "OfficeAppManifestV1_1.xsd")).assertValid(manifest)
    overrides = etree.XMLSchema(file=str(folder / "TaskPaneAppVersionOverridesV1_0.xsd"))
    overrides.assertValid(etree.fromstring(etree.tostring(manifest.find("{*}VersionOverrides"))))


def test_every_resource_and_file_exists(manifest):
    assert set(manifest.xpath("//@resid")) == set(manifest.xpath("//*[local-name()='Resources']//@id"))
    paths = [urlsplit(value).path for value in manifest.xpath("//@DefaultValue") if "/addin/" in value]
    assert len(paths) > 27
    assert [path for path in paths if not (ADDIN / path.removeprefix("/addin/")).is_file()] == []


def test_every_button_has_its_command(manifest):
    script = (ADDIN / "ribbon" / "commands.js").read_text(encoding="utf-8")
    commands = set(re.findall(r"^  (\w+): ", script, re.MULTILINE))
    assert {name.text for name in manifest.iter("{*}FunctionName")} == commands


def test_one_long_lived_runtime_and_no_namespace(manifest):
    assert [runtime.get("lifetime") for runtime in manifest.iter("{*}Runtime")] == ["long"]
    assert not list(manifest.iter("{*}Namespace"))

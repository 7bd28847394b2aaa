import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from geda.errors import GedaError
from geda.models import embeddings
from geda.models.embeddings import load_embedder
from geda.settings import Settings
from scripts import servers
from tests import needs
from tests.models.scripted import scripted_server

TEXTS = ["average salary by team", "mean pay for each department", "draw a pie chart", "Bevölkerung 2023"]


def real(multilingual=False):
    embedder = load_embedder(Settings(), multilingual=multilingual)
    return embedder if embedder.semantic else needs.lacking("the embedding model could not be fetched")


def printed(code, python=sys.executable, **environment):
    preamble = "import json, sys\nfrom geda.models.embeddings import *\n"
    environment = {**os.environ, "PYTHONPATH": str(needs.ROOT / "backend"), **environment}
    done = subprocess.run([python, "-c", preamble + code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_meaning_counts_for_more_than_words():
    vectors = real().embed(TEXTS)
    assert vectors.dtype == np.float32
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_the_multilingual_model_crosses_languages():
    english, dutch, other = real(True).embed(["unemployment rate", "werkloosheidspercentage", "melkkoeien"])
    assert english @ dutch > english @ other + 0.3


@pytest.mark.parametrize("make", [real, embeddings.Words])
def test_any_text_has_a_unit_vector(make):
    vectors = make().embed(["", "?", "x " * 5000, "half \ud83d"])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert make().embed([]).shape == (0, vectors.shape[1])


def test_threads_share_one_model_and_agree():
    with ThreadPoolExecutor(4) as pool:
        assert len({*pool.map(lambda _: id(real()), range(4))}) == 1
        alone = np.vstack([*pool.map(lambda text: real().embed([text]), TEXTS)])
    assert np.allclose(alone, real().embed(TEXTS), atol=1e-5)


def test_a_fetched_model_loads_without_network_or_heavy_imports():
    real()
    heavy = "{'onnxruntime', 'tokenizers', 'httpx', 'httpx2', 'tqdm'} & set(sys.modules)"
    assert printed(f"print(json.dumps([load_embedder(Settings()).semantic, *({heavy})]))") == [True]


def test_without_the_hub_it_matches_words_and_says_so(tmp_path):
    code = """e = load_embedder(Settings())
a, b, c = e.embed(["total of sales", "sales totals", "draw a chart"])
print(json.dumps([e.semantic, e.notice, bool(a @ b > a @ c + 0.3)]))"""
    with scripted_server() as empty_hub:
        semantic, notice, matches = printed(code, HF_HUB_CACHE=str(tmp_path), HF_ENDPOINT=empty_hub.url)
    assert (semantic, matches) == (False, True)
    assert "matches on words" in notice


def test_another_model_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(GedaError, match=r"\.\[sentence-transformers\]"):
        load_embedder(Settings(embeddings="some/model"))


def test_the_extra_loads_other_models_and_agrees_with_both_of_ours():
    python = servers.program("torch", "python") or needs.lacking("PyTorch is not installed")
    code = f"""from geda.models.embeddings import _Chosen
chosen = load_embedder(Settings(embeddings="sentence-transformers/all-MiniLM-L6-v2"))
try:
    load_embedder(Settings(embeddings="./no/such/folder"))
except GedaError as error:
    # Ours too, since the extra brings an older tokenizers library.
    models = chosen, _Chosen(MULTILINGUAL, SILENT), load_embedder(Settings(), multilingual=True)
    print(json.dumps([str(error), *(model.embed({TEXTS!a}).tolist() for model in models)]))"""
    error, english, multilingual, beside_the_extra = printed(code, python)
    assert "GEDA_EMBEDDINGS" in error
    assert np.allclose(real(True).embed(TEXTS), beside_the_extra, atol=1e-4)
    assert (real().embed(TEXTS) * english).sum(axis=1).min() > 0.9999
    assert (real(True).embed(TEXTS) * multilingual).sum(axis=1).min() > 0.9999

"""Checkpoints small enough to train in seconds: the real architectures and tokenizers, with random weights."""

import shutil

import pytest

_T5 = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
_BART = {"d_model": 32, "max_position_embeddings": 512, "init_std": 0.1} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
}
_BERT = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
_KINDS = {
    "t5": ("t5", "google/flan-t5-small", _T5),
    "bart": ("bart", "facebook/bart-base", _BART),
    "bert": ("bert", "sentence-transformers/all-MiniLM-L6-v2", _BERT | {"initializer_range": 0.2}),
}


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from huggingface_hub import hf_hub_download
    from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, set_seed

    root = tmp_path_factory.mktemp("tiny")

    def checkpoint(kind):
        if not (root / kind).exists():
            architecture, tokenizer, sizes = _KINDS[kind]
            set_seed(0)
            maker = AutoModel if kind == "bert" else AutoModelForSeq2SeqLM
            maker.from_config(AutoConfig.for_model(architecture, **sizes)).save_pretrained(root / kind)
            shutil.copyfile(hf_hub_download(tokenizer, "tokenizer.json"), root / kind / "tokenizer.json")
        return root / kind

    return checkpoint


@pytest.fixture
def own_cache(titler, tmp_path, monkeypatch):
    """Keeps what a test converts out of the user's cache, without converting the bundled models again."""
    from titlesmith.models.convert import converted
    from titlesmith.models.folder import open_models

    (tmp_path / "cache").mkdir()
    for path in map(converted, open_models("small")):
        (tmp_path / "cache" / path.name).symlink_to(path)
    monkeypatch.setenv("TITLESMITH_CACHE", str(tmp_path / "cache"))

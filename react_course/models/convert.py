"""Turn a publisher's safetensors weights into a quantised GGUF file, the format that llama.cpp reads."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 type of the weights)
import numpy
from safetensors import safe_open
from tqdm import tqdm

PRE_TOKENIZERS = {"smollm3": "smaug-bpe", "llama": "smollm"}


def convert(source: Path, target: Path, quantisation: str = "Q4_0") -> None:
    """Write a SmolLM model as GGUF. Its embeddings, which also choose each token, always keep 8 bits."""
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, config["model_type"])
    describe_shape(writer, config)
    describe_vocabulary(writer, config, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    shards = sorted(source.glob("*.safetensors"))
    keys = [(shard, key) for shard in shards for key in safe_open(shard, "numpy").keys()]  # noqa: SIM118
    for shard, key in tqdm(keys, desc="Converting", unit="tensor"):
        name = names.get_name(key, try_suffixes=[".weight"]) or key
        tensor = safe_open(shard, "numpy").get_tensor(key)  # an open shard keeps all that it read in memory
        if tensor.ndim == 1:
            writer.add_tensor(name, tensor.astype("float32"))
            continue
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            # llama.cpp rotates neighbouring rows of a head; the source pairs its two halves.
            half = config["hidden_size"] // config["num_attention_heads"] // 2
            tensor = tensor.reshape(-1, 2, half, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if name == "token_embd.weight" else quantisation]
        blocks = [gguf.quantize(rows.astype("float32"), kind) for rows in numpy.array_split(tensor, 16)]
        writer.add_tensor(name, numpy.concatenate(blocks), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def describe_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def describe_vocabulary(writer: gguf.GGUFWriter, config: dict[str, Any], source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = {id: (text, gguf.TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    texts, kinds = zip(*(tokens[id] for id in sorted(tokens)), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(list(texts))
    writer.add_token_types(list(kinds))
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)

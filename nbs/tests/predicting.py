"""The models and workloads on which a prediction of memory is held against a measurement."""

from functools import partial
from unittest.mock import patch

import torch
import transformers as hf

import fasterbench as fb
from fasterbench.runtimes.torch.storage_tracker import Curve

FAMILIES = "CNN", "ViT", "encoder", "decoder", "encoder-decoder"
WORKLOADS = "inference", "generation", "SGD", "AdamW", "autocast", "checkpointing", "LoRA"
OPTIMIZERS = {"SGD": partial(torch.optim.SGD, momentum=0.9)}


def applies(family, workload):
    if workload == "generation":
        return "decoder" in family
    return (family, workload) != ("CNN", "checkpointing")  # transformers' ResNet has none


def build(family, width, depth):
    """A model with random weights, and a sample with labels."""
    sizes = {"hidden_size": width, "intermediate_size": 4 * width, "num_hidden_layers": depth}
    sizes |= {"num_attention_heads": 4, "vocab_size": 16 * width}
    labels, ids = torch.zeros(8, dtype=torch.long), torch.randint(3, 16 * width, (4, width))
    images = {"pixel_values": torch.randn(8, 3, 224, 224), "labels": labels}
    text = {"input_ids": ids, "attention_mask": torch.ones_like(ids), "labels": ids}
    if family == "CNN":
        stages = {"hidden_sizes": [64, 128, 256, 512], "depths": [depth] * 4}
        config = hf.ResNetConfig(layer_type="basic", **stages)  # ResNet-18 at a depth of 2
        return hf.ResNetForImageClassification(config), images
    if family == "ViT":
        return hf.ViTForImageClassification(hf.ViTConfig(**sizes)), images
    if family == "encoder":
        return hf.BertForMaskedLM(hf.BertConfig(**sizes)), text
    if family == "decoder":
        return hf.LlamaForCausalLM(hf.LlamaConfig(num_key_value_heads=2, **sizes)), text
    config = hf.T5Config(d_ff=4 * width, d_kv=width // 4, num_decoder_layers=depth, **sizes)
    config.decoder_start_token_id = 0
    return hf.T5ForConditionalGeneration(config), text


def case(family, workload, width, depth):
    """The model, what to measure and its sample."""
    model, sample = build(family, width, depth)
    unlabelled = {name: value for name, value in sample.items() if name != "labels"}
    if workload == "inference":
        return model, model, sample if model.config.is_encoder_decoder else unlabelled
    if workload == "generation":
        return model, fb.Generate(model, new_tokens=4), unlabelled
    if workload == "checkpointing":
        model.config.use_cache = False
        renamed = getattr(model, "activation_checkpointing_enable", None)
        (renamed or model.gradient_checkpointing_enable)()
    if workload == "LoRA":
        from peft import LoraConfig, get_peft_model

        adapted = ["convolution", "query", "value", "q_proj", "v_proj", "q", "v"]
        model = get_peft_model(model, LoraConfig(target_modules=adapted))
    optimizer = OPTIMIZERS.get(workload, torch.optim.AdamW)
    autocast = torch.bfloat16 if workload == "autocast" else None
    return model, fb.TrainStep(model, optimizer=optimizer, autocast=autocast), sample


def measured_mib(work, sample):
    """The allocator's peak, and the peak of the tensors that are alive between operators."""
    with (
        patch("fasterbench.runtimes.torch.storage_tracker.workspaces", lambda events: []),
        patch.object(Curve, "reaching", lambda curve, peak_bytes: curve),
    ):
        memory = fb.compute_memory(work, sample, warmup=1)
    return memory.peak_mib, sum(memory.at_peak.values())

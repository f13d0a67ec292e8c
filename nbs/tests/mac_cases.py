"""Small models whose MAC count is known in closed form.

CASES maps a name to a zero-argument function returning (model, sample, expected_macs).
sample is a tensor, a tuple of positional arguments or a dict of keyword arguments.

A MAC is one multiply-accumulate of a contraction: conv, transposed conv, linear,
matmul/bmm/einsum, attention's QK^T and AV (dense, no causal discount), RNN gate matmuls.
Bias adds, norms, activations and pooling are free. Totals cover the whole batch.
Zero padding is counted; masked (pruned) weights are counted, since the dense kernel runs.

Contracted axes are wide, so a counter that also charges biases or norms stays within 2%.
Models come back in eval mode: do not call .eval() again (exported modules refuse it).
JUDGEMENT names the cases whose answer rests on a further choice, and states it.
"""

import warnings

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils import prune

CASES = {}
HAS_TORCHSCRIPT = hasattr(torch.jit, "script")

JUDGEMENT = {
    "sparse_csr_weight": "only stored non-zeros are multiplied; the dense equivalent is 8x more",
    "encoder_padding_mask": "padding is not counted, as the nested-tensor fast path drops it before"
    " the projections; with that path off it is batch * _encoder_macs(longest, d, ff)",
    "bilinear": "x1^T W is formed first, then dotted with x2 (0.4% of the total)",
    "cond_branch": "one branch is counted, not both (the two cost the same)",
}


def case(build):
    def make():
        with torch.random.fork_rng(devices=[]), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.manual_seed(0)
            return build()

    make.__name__, make.__doc__ = build.__name__, build.__doc__
    if HAS_TORCHSCRIPT or not build.__name__.startswith("torchscript"):
        CASES[build.__name__] = make
    return make


def call(model, sample):
    """Run model on a sample of any of the three forms."""
    if isinstance(sample, dict):
        return model(**sample)
    return model(*sample) if isinstance(sample, tuple) else model(sample)


class Net(nn.Module):
    """A module made from fn(self, *args) and named children; tensors become parameters."""

    def __init__(self, fn, **parts):
        super().__init__()
        self.fn = fn
        # some counters ask the first parameter for the device; do not fail them over that alone
        self.anchor = nn.Parameter(torch.zeros(1))
        for name, part in parts.items():
            setattr(self, name, nn.Parameter(part) if isinstance(part, torch.Tensor) else part)
        self.eval()

    def forward(self, *args):
        return self.fn(self, *args)


def _seq(*layers):
    return nn.Sequential(*layers).eval()


def _mlp():
    rows, i, h, o = 8, 256, 384, 128
    model = _seq(nn.Linear(i, h), nn.ReLU(), nn.Linear(h, o))
    return model, torch.randn(rows, i), rows * (i * h + h * o)


def _cnn():
    b, ci, mid, co, k, s = 2, 32, 48, 16, 3, 12
    model = _seq(nn.Conv2d(ci, mid, k, padding=1), nn.ReLU(), nn.Conv2d(mid, co, k, padding=1))
    return model, torch.randn(b, ci, s, s), b * s * s * k * k * (ci * mid + mid * co)


def _encoder_macs(t, d, ff):
    """One sequence through one encoder layer: q/k/v/out, QK^T and AV, feed-forward."""
    return 4 * t * d * d + 2 * t * t * d + 2 * t * d * ff


# ---- convolution


@case
def conv_bn_classifier():
    """Control: every counter should get this one."""
    b, ci, co, k, s, classes = 2, 64, 96, 3, 16, 10
    model = _seq(
        nn.Conv2d(ci, co, k, stride=2, padding=1),
        nn.BatchNorm2d(co),
        nn.ReLU(),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(co, classes),
    )
    return model, torch.randn(b, ci, s, s), b * ((s // 2) ** 2 * co * ci * k * k + co * classes)


@case
def conv_transpose_strided():
    """Each input position, not each output position, meets the whole kernel."""
    b, ci, co, k, s = 2, 64, 24, 4, 8
    model = _seq(nn.ConvTranspose2d(ci, co, k, stride=2, padding=1, bias=False))
    return model, torch.randn(b, ci, s, s), b * s * s * ci * co * k * k


@case
def conv_functional():
    b, ci, co, k, s = 2, 32, 48, 3, 12
    model = Net(lambda m, x: F.conv2d(x, m.w, padding=1), w=torch.randn(co, ci, k, k))
    return model, torch.randn(b, ci, s, s), b * s * s * co * ci * k * k


# ---- linear algebra


@case
def linear_on_tokens():
    b, t, i, o = 2, 24, 256, 96
    return _seq(nn.Linear(i, o)), torch.randn(b, t, i), b * t * i * o


@case
def matmul_broadcast():
    a, b, m, k, n = 2, 3, 16, 64, 24
    model = Net(lambda _, x, y: x @ y)
    return model, (torch.randn(a, 1, m, k), torch.randn(b, k, n)), a * b * m * k * n


@case
def einsum_scores():
    b, h, t, s, d = 2, 3, 16, 24, 128
    model = Net(lambda _, q, k: torch.einsum("bthd,bshd->bhts", q, k))
    return model, (torch.randn(b, t, h, d), torch.randn(b, s, h, d)), b * h * t * s * d


@case
def bilinear():
    n, i, j, o = 4, 256, 96, 8
    model = Net(lambda m, x, y: m.layer(x, y), layer=nn.Bilinear(i, j, o))
    return model, (torch.randn(n, i), torch.randn(n, j)), n * o * (i * j + j)


@case
def sparse_csr_weight():
    o, i, keep, n = 128, 256, 8, 16
    dense = torch.zeros(o, i)
    dense[:, ::keep] = 1.0
    model = Net(lambda m, x: torch.sparse.mm(m.w, x))
    model.register_buffer("w", dense.to_sparse_csr())
    return model, torch.randn(i, n), o * (i // keep) * n


# ---- attention


@case
def sdpa_causal():
    b, h, t, d = 2, 2, 48, 128
    model = Net(lambda _, q, k, v: F.scaled_dot_product_attention(q, k, v, is_causal=True))
    return model, tuple(torch.randn(b, h, t, d) for _ in range(3)), 2 * b * h * t * t * d


@case
def sdpa_gqa_decode():
    """One new token against a cache; the query head count sets the cost."""
    b, hq, hkv, s, d = 2, 8, 2, 96, 128
    model = Net(lambda _, q, k, v: F.scaled_dot_product_attention(q, k, v, enable_gqa=True))
    sample = torch.randn(b, hq, 1, d), torch.randn(b, hkv, s, d), torch.randn(b, hkv, s, d)
    return model, sample, 2 * b * hq * s * d


@case
def flex_attention():
    from torch.nn.attention.flex_attention import flex_attention as flex

    b, h, t, d = 1, 2, 32, 128
    model = Net(lambda _, q, k, v: flex(q, k, v))
    return model, tuple(torch.randn(b, h, t, d) for _ in range(3)), 2 * b * h * t * t * d


@case
def mha_self_fast_path():
    b, t, d = 2, 64, 256
    model = Net(
        lambda m, x: m.att(x, x, x, need_weights=False)[0],
        att=nn.MultiheadAttention(d, 2, batch_first=True),
    )
    return model, torch.randn(b, t, d), b * (4 * t * d * d + 2 * t * t * d)


@case
def encoder_layer_fast_path():
    b, t, d, ff = 2, 96, 256, 384
    model = _seq(nn.TransformerEncoderLayer(d, 2, ff, batch_first=True))
    return model, torch.randn(b, t, d), b * _encoder_macs(t, d, ff)


@case
def encoder_padding_mask():
    lengths, d, ff, layers = [48, 12], 256, 384, 2
    encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(d, 2, ff, batch_first=True), layers)
    model = Net(lambda m, x, pad: m.encoder(x, src_key_padding_mask=pad), encoder=encoder)
    pad = torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None]
    sample = torch.randn(len(lengths), max(lengths), d), pad
    return model, sample, layers * sum(_encoder_macs(t, d, ff) for t in lengths)


# ---- recurrent


def _first_output(m, x):
    return m.rnn(x)[0]


@case
def lstm_stacked_bidirectional():
    b, t, i, h = 2, 6, 192, 256
    model = Net(_first_output, rnn=nn.LSTM(i, h, 2, batch_first=True, bidirectional=True))
    return model, torch.randn(b, t, i), b * t * 2 * 4 * h * ((i + h) + (2 * h + h))


@case
def gru():
    b, t, i, h = 2, 6, 320, 256
    return Net(_first_output, rnn=nn.GRU(i, h)), torch.randn(t, b, i), b * t * 3 * h * (i + h)


# ---- structure


@case
def shared_module():
    """One layer registered under two parents, and so run twice."""
    n, d = 8, 256
    layer = nn.Linear(d, d)
    return _seq(_seq(layer, nn.ReLU()), _seq(layer)), torch.randn(n, d), 2 * n * d * d


@case
def tied_embedding_head():
    """The look-up is free; the head that shares its weight is not."""
    b, t, vocab, d = 2, 12, 500, 128
    embed, head = nn.Embedding(vocab, d), nn.Linear(d, vocab, bias=False)
    head.weight = embed.weight
    return _seq(embed, head), torch.randint(vocab, (b, t)), b * t * d * vocab


@case
def moe_grouped_mm():
    """Rows are sorted by expert, and each meets one expert's matrix."""
    ends, i, o = [8, 12, 28, 32], 128, 64
    model = Net(
        lambda m, x, offs: torch._grouped_mm(x, m.w, offs=offs), w=torch.randn(len(ends), i, o)
    )
    return (
        model,
        (torch.randn(ends[-1], i), torch.tensor(ends, dtype=torch.int32)),
        ends[-1] * i * o,
    )


@case
def cond_branch():
    n, i, o = 8, 256, 128

    def fn(m, x):
        return torch.cond(x.sum() > 0, lambda v: m.a(v), lambda v: m.b(v), (x,))

    return Net(fn, a=nn.Linear(i, o), b=nn.Linear(i, o)), torch.rand(n, i), n * i * o


@case
def keyword_inputs_dict_output():
    n, i, j, o = 8, 256, 320, 64

    class Towers(nn.Module):
        def __init__(self):
            super().__init__()
            self.left, self.right = nn.Linear(i, o), nn.Linear(j, o)

        def forward(self, *, image, text, both=False):
            out = {"image": self.left(input=image)}
            if both:
                out["text"] = self.right(text)
            return out

    sample = {"image": torch.randn(n, i), "text": torch.randn(n, j), "both": True}
    return Towers().eval(), sample, n * (i + j) * o


@case
def pruned_by_mask():
    model, x, macs = _cnn()
    prune.l1_unstructured(model[0], "weight", amount=0.75)
    return model, x, macs


@case
def lazy_uninitialised():
    b, ci, co, k, s, o = 2, 32, 16, 3, 8, 40
    model = _seq(nn.LazyConv2d(co, k, padding=1), nn.Flatten(), nn.LazyLinear(o))
    return model, torch.randn(b, ci, s, s), b * s * s * co * (ci * k * k + o)


@case
def inference_mode_inside():
    model, x, macs = _cnn()

    def fn(m, x):
        with torch.inference_mode():
            return m.inner(x)

    return Net(fn, inner=model), x, macs


# ---- quantized


def _static_int8(model, x, fuse):
    from torch.ao import quantization as q

    model = _seq(q.QuantStub(), q.fuse_modules(model, fuse), q.DeQuantStub())
    model.qconfig = q.get_default_qconfig(torch.backends.quantized.engine)
    model = q.prepare(model)
    model(x)
    return q.convert(model).eval()


@case
def int8_static_conv():
    model, x, macs = _cnn()
    return _static_int8(model, x, ["0", "1"]), x, macs


@case
def int8_dynamic_linear():
    model, x, macs = _mlp()
    return torch.ao.quantization.quantize_dynamic(model, {nn.Linear}).eval(), x, macs


@case
def torchao_int8_weight_only():
    from torchao.quantization import Int8WeightOnlyConfig, quantize_

    model, x, macs = _mlp()
    quantize_(model, Int8WeightOnlyConfig())
    return model, x, macs


# ---- captured and compiled


@case
def torchscript_scripted():
    model, x, macs = _cnn()
    return torch.jit.script(model), x, macs


@case
def torchscript_optimized():
    """Frozen, with its convolutions rewritten for oneDNN."""
    model, x, macs = _cnn()
    return torch.jit.optimize_for_inference(torch.jit.script(model)), x, macs


@case
def compiled():
    """aot_eager keeps this free of a C++ compiler; the first call still pays for tracing."""
    model, x, macs = _mlp()
    return torch.compile(model, backend="aot_eager"), x, macs


@case
def exported():
    model, x, macs = _cnn()
    return torch.export.export(model, (x,)).module(), x, macs

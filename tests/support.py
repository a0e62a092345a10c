"""Tiny encoders, models and records, built on the spot."""

import string

import torch
from hypothesis import strategies as st
from tokenizers import pre_tokenizers
from transformers import AutoConfig, AutoModel, BertTokenizer, RobertaTokenizer

from sgsrl.configuration_sgsrl import SgsrlConfig
from sgsrl.core.features.lexicon import Entry, Lexicon, Roleset, Usage
from sgsrl.core.runtime.torch_scorer import TorchScorer
from sgsrl.core.schema import ADJECTIVE, VERB
from sgsrl.labeller_sgsrl import Labeller
from sgsrl.modeling_sgsrl import SgsrlModel
from sgsrl.processing_sgsrl import SgsrlProcessor

ENCODERS = ["bert", "distilbert", "roberta", "xlm-roberta", "modernbert"]
ROLES = ["ARG0", "ARG1", "ARG2", "ARGM-TMP", "C-ARG1", "R-ARG0", "V"]
# Training saw all but the last sense, which needs its particle.
LEXICON = Lexicon.from_entries(
    {
        "cheer": Entry({"cheered": VERB | ADJECTIVE}, {("cheer.01", ""): VERB}),
        "sell": Entry(
            {"sold": VERB},
            {("sell.01", ""): VERB, ("sell.02", ""): VERB, ("sell_out.03", "out"): VERB},
        ),
    },
    {sense: Usage(5, frozenset()) for sense in ("cheer.01", "sell.01", "sell.02")},
    {
        "cheer.01": Roleset("shout for joy", {0: ("PAG", "one who shouts")}),
        "sell.01": Roleset(
            "trade", {0: ("PAG", "seller"), 1: ("PPT", "goods"), 2: ("GOL", "buyer")}
        ),
        "sell_out.03": Roleset("sell all", {1: ("PPT", "stock")}),
    },
)
WORDS = "ravi sold the van mia cheered and i saw a it yesterday blue skies left ana signed lease"


def frame(predicate, sense=None, **spans):
    """Make a frame from `ARG0=(0, 1)` pairs, with `_` for `-` in a role, and a one-word V."""
    bounds = {"V": (predicate, predicate + 1)} | spans
    listed = [
        {"role": role.replace("_", "-"), "start": start, "end": end}
        for role, (start, end) in sorted(bounds.items(), key=lambda item: item[1])
    ]
    return {"predicate": predicate, "spans": listed} | ({"sense": sense} if sense else {})


def parsed(text):
    """Make a record from items such as `Jo/2/nsubj`."""
    words, heads, relations = zip(*(item.split("/") for item in text.split()), strict=True)
    return {"words": list(words), "heads": list(map(int, heads)), "relations": list(relations)}


def records():
    return [
        {
            "words": ["Ravi", "sold", "the", "van", "."],
            "heads": [2, 0, 4, 2, 2],
            "constituents": [[0, 1], [2, 4], [1, 4], [0, 5]],
            "frames": [frame(1, "sell.01", ARG0=(0, 1), ARG1=(2, 4))],
        },
        {
            "words": ["Yesterday", "Zoe", "sold", "it", "and", "Mia", "cheered", "loudly", "."],
            "heads": [3, 3, 0, 3, 7, 7, 3, 7, 3],
            "constituents": [[0, 1], [1, 2], [3, 4], [2, 4], [0, 4], [5, 6], [5, 8], [0, 9]],
            "frames": [
                frame(2, "sell.02", ARGM_TMP=(0, 1), ARG0=(1, 2), ARG1=(3, 4)),
                frame(6, "cheer.01", ARG0=(5, 6)),
            ],
        },
        {
            "words": ["Blue", "skies", "."],
            "heads": [2, 0, 2],
            "constituents": [[0, 2], [0, 3]],
            "frames": [],
        },
    ]


def tiny_tokenizer(kind="bert"):
    if kind in ("bert", "distilbert"):
        letters = list(string.ascii_lowercase + string.digits + string.punctuation)
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *WORDS.split()]
        tokens += [f"##{letter}" for letter in letters]
        tokenizer = BertTokenizer(vocab={t: i for i, t in enumerate(dict.fromkeys(tokens))})
        if kind == "distilbert":
            tokenizer.model_input_names = ["input_ids", "attention_mask"]
        return tokenizer
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokens += sorted(pre_tokenizers.ByteLevel.alphabet())
    merges = [("Ġ", letter) for letter in string.ascii_letters]
    tokens += ["".join(merge) for merge in merges]
    return RobertaTokenizer(vocab={t: i for i, t in enumerate(tokens)}, merges=merges)


def tiny_encoder_config(kind, tokenizer, positions=128):
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    sizes |= {"hidden_dim": 32} if kind == "distilbert" else {"intermediate_size": 32}
    if kind == "modernbert":
        sizes |= {"local_attention": 6, "global_attn_every_n_layers": 2}
        sizes |= dict.fromkeys(["bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 0)
    return AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        max_position_embeddings=positions + 2 * ("roberta" in kind),
        initializer_range=0.3,
        **sizes,
    )


def save_tiny_encoder(folder, kind="bert", positions=128):
    torch.manual_seed(0)
    tokenizer = tiny_tokenizer(kind)
    config = tiny_encoder_config(kind, tokenizer, positions)
    config.initializer_range = 0.02  # Small weights learn faster.
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def tiny_model(kind="bert", *, seed=0, max_subwords=128, roles=ROLES, **settings):
    """Return a model with random weights, large enough to give varied tags, and its processor."""
    torch.manual_seed(seed)
    tokenizer = tiny_tokenizer(kind)
    processor = SgsrlProcessor(tokenizer, roles, LEXICON.to_saved(), max_subwords)
    skills = dict.fromkeys(["reads_lexicon", "senses_inform_roles", "names_pos"], True)
    skills |= {"trees": "ud", "predicate_in_v": "V" in roles}
    config = SgsrlConfig(
        encoder_config=tiny_encoder_config(kind, tokenizer, max_subwords),
        roles=roles,
        num_senses=len(LEXICON.counts),
        **(skills | processor.pair_settings() | settings),
    )
    model = SgsrlModel(config)
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if not name.startswith("encoder.") and "norm" not in name:
                parameter.normal_(std=0.3)
    return model.eval(), processor


def labeller_of(model, processor, **options):
    return Labeller(TorchScorer(model), processor.examples, **options)


def tiny_labeller(kind="bert", **settings):
    return labeller_of(*tiny_model(kind, **settings))


def frames_by_word(srl, text):
    (record,) = srl(text)
    return {record["words"][frame["predicate"]]: frame for frame in record["frames"]}


@st.composite
def trees(draw, length=None):
    """Draw the heads of a tree with one root, projective or not."""
    order = draw(st.permutations(range(length or draw(st.integers(1, 12)))))
    heads = [0] * len(order)
    for rank, word in enumerate(order[1:]):
        heads[word] = 1 + order[draw(st.integers(0, rank))]
    return heads

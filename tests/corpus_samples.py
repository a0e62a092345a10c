"""Three sentences written out in each format, and the records that they stand for."""

import json

from sgsrl.data.sources import read_records


def span(role, start, end):
    return {"role": role, "start": start, "end": end}


RECORDS = [
    {
        "words": ["Zoë", "hoped", "to", "sell", "vans", "."],
        "constituents": [[0, 1], [0, 6], [1, 5], [2, 5], [4, 5]],
        "frames": [
            {
                "predicate": 1,
                "sense": "hope.01",
                "spans": [span("A0", 0, 1), span("V", 1, 2), span("A1", 2, 5)],
            },
            {
                "predicate": 3,
                "sense": "sell.01",
                "spans": [span("A0", 0, 1), span("V", 3, 4), span("A1", 4, 5)],
            },
        ],
    },
    {"words": ["Oh", "!"], "constituents": [[0, 2]], "frames": []},
    {
        "words": ["#", "5", "went"],
        "constituents": [[0, 2], [0, 3], [2, 3]],
        "frames": [
            {"predicate": 2, "sense": "go.02", "spans": [span("A1", 0, 2), span("V", 2, 3)]}
        ],
    },
]
HEADS = [[2, 0, 4, 2, 4, 2], [0, 1], [3, 1, 0]]

PASTED = """\
Zoë NNP (S1(S(NP*) (PER*) - - (A0*) (A0*)
hoped VBD (VP* * 01 hope (V*) *
to TO (S(VP* * - - (A1* *
sell VB * * 01 sell * (V*)
vans NNS (NP*)))) * - - *) (A1*)
. . *)) * - - * *

Oh UH (S1(INTJ* * - -
! . *)) * - -

# # (S1(S(NP* * - - (A1*
5 CD *) * - - *)
went VBD (VP*))) * 02 go (V*)

"""

CONLL2012 = """\
#begin document (nw/x); part 000
nw/x 0 0 Zoë NNP (TOP(S(NP*) - - - - (PERSON) (A0*) (A0*) (1)
nw/x 0 1 hoped VBD (VP* hope 01 1 - * (V*) * -
nw/x 0 2 to TO (S(VP* - - - - * (A1* * -
nw/x 0 3 sell VB * sell 01 - - * * (V*) -
nw/x 0 4 vans NNS (NP*)))) van - 2 - * *) (A1*) -
nw/x 0 5 . . *)) - - - - * * * -

nw/x 0 0 Oh UH (TOP(INTJ* - - - - * -
nw/x 0 1 ! . *)) - - - - * -

#end document
#begin document (nw/x); part 001
nw/x 1 0 # # (TOP(S(NP* - - - - * (A1* -
nw/x 1 1 5 CD *) - - - - * *) -
nw/x 1 2 went VBD (VP*))) go 02 - - * (V*) -

#end document
"""

PROPBANK = """\
a.xml 0 0 Zoë NNP (TOP(S(NP*) - - (A0*) (A0*)
a.xml 0 1 hoped VBD (VP* hope hope.01 (V*) *
a.xml 0 2 to TO (S(VP* - - (A1* *
a.xml 0 3 sell VB * sell sell.01 * (V*)
a.xml 0 4 vans NNS (NP*)))) - - *) (A1*)
a.xml 0 5 . . *)) - - * *

a.xml 1 0 Oh UH (TOP(INTJ* - -
a.xml 1 1 ! . *)) - -

a.xml 2 0 # # (TOP(S(NP* - - (A1*
a.xml 2 1 5 CD *) - - *)
a.xml 2 2 went VBD (VP*))) go go.02 (V*)

"""

CONLLU = """\
# newdoc id = first
# sent_id = first-1
# text = Zoë hoped to sell vans.
1 Zoë _ PROPN _ _ 2 nsubj _ _
2 hoped _ VERB _ _ 0 root _ _
3 to _ PART _ _ 4 mark _ _
4 sell _ VERB _ _ 2 xcomp _ _
5-6 vans. _ _ _ _ _ _ _ _
5 vans _ NOUN _ _ 4 obj _ _
6 . _ PUNCT _ _ 2 punct _ _

1 Oh _ INTJ _ _ 0 root _ _
1.1 see _ VERB _ _ _ _ 0:root _
2 ! _ PUNCT _ _ 1 punct _ _

# newpar
1 # _ SYM _ _ 3 nsubj _ _
2 5 _ NUM _ _ 1 nummod _ _
3 went _ VERB _ _ 0 root _ _

"""


def cut(text, columns):
    """Keep some columns of a pasted file."""
    return "".join(" ".join(line.split()[columns]) + "\n" for line in text.splitlines())


FILES = {
    "a.jsonl": "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS),
    "a.props": cut(PASTED, slice(5, None)),
    "a.conll05": PASTED,
    "a.v4_gold_conll": CONLL2012,
    "a.gold_conll": PROPBANK,
    "a.conllu": CONLLU,
}


def read_text(folder, name, text, **options):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_records(path, **options))


def only(records, keys=("words", "constituents", "frames")):
    return [{key: record[key] for key in keys} for record in records]


def labels(records):
    """What every format holds: each sentence's length, predicates and spans."""
    return [
        (
            len(record["words"]),
            [(frame["predicate"], frame["spans"]) for frame in record.get("frames", [])],
        )
        for record in records
    ]


def counts(records):
    """Sentences, words, predicates, and spans other than V."""
    frames = [frame for record in records for frame in record["frames"]]
    arguments = sum(span["role"] != "V" for frame in frames for span in frame["spans"])
    return len(records), sum(len(record["words"]) for record in records), len(frames), arguments

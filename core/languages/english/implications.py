"""What a word implies about the clause or event that it takes as its complement.

The classes follow the literature on factive and implicative verbs (Kiparsky and Kiparsky, 1970;
Karttunen, 1971). `manage to` implies that its complement happened, `not manage to` that it did
not, and `try to` neither. The lists of words are model-written.
"""

from enum import Enum, auto
from typing import Literal, NamedTuple


class Effect(Enum):
    HOLDS = auto()
    FAILS = auto()
    OPEN = auto()
    UNSURE = auto()  # It may hold or not, so the network's `happened` decides.
    APPEARS = auto()  # It is hearsay or appearance, with nobody as its source.
    CLAIMS = auto()
    ATTESTS = auto()  # A claim of a kind that is seldom false, as with `explain`.
    CONCEDES = auto()  # Someone says it, and the writer takes it as true, as with `acknowledge`.
    PLAUSIBLE = auto()  # Nobody says either, but it may well have happened, as after `try to`.
    UNLIKELY = auto()  # Nobody says either, but a reader would guess that it did not happen.
    DENIES = auto()
    ENTERTAINS = auto()  # Someone hopes, fears, expects or asks it, and is its source.


class Implication(NamedTuple):
    if_true: Effect  # The effect on the complement if the governing word holds.
    if_false: Effect = Effect.UNLIKELY


# The form of a complement: a finite clause, an infinitive, a gerund, a gerund after `from`, a noun
# as the object, or a noun after a preposition.
Form = Literal["that", "to", "ing", "from", "object", "oblique"]

FACTIVE = Implication(Effect.HOLDS, Effect.HOLDS)
IMPLICATIVE = Implication(Effect.HOLDS, Effect.FAILS)
REPORTING = Implication(Effect.CLAIMS)
UNCOMMITTED = Implication(Effect.OPEN)
UNDECIDED = Implication(Effect.UNSURE)

_ACCUSING = """accusation accuse allegation allege apprehend arraign arrest blame book charge count
    detain extradite impeach implicate indict indictment investigate investigation probe prosecute
    question sue suspect suspicion trial want"""
# `Plead` and `find` are here because `not guilty` may follow them.
_ACQUITTING = "absolve acquit clear exonerate find innocent pardon plead"
_CONVICTING = "convict conviction guilty"
_BLAMING = (
    "attack castigate censure condemn criticise criticize denounce fault rebuke reproach slam"
)
# These verbs judge their object for a deed, so the deed is the object's: `praised Ann for winning`.
JUDGING = frozenset(
    f"""{_ACCUSING} {_BLAMING} absolve acquit admire applaud ban berate clear commend congratulate
    convict credit dismiss excuse exonerate expel fine fire forgive honor honour imprison jail mock
    pardon praise punish reprimand reward sack scold sentence suspend thank""".split()
)

# Each row has the forms, their implication, and the lemmas or senses that have it. A verb stands
# for its nouns too, where PropBank gives them its sense.
_ROWS: list[tuple[tuple[Form, ...], Implication, str]] = [
    (
        ("that",),
        FACTIVE,
        """amaze amuse anger annoy appal appall appreciate astonish astound baffle bother bug care
        celebrate comprehend conceal delight deplore depress despise detest disappoint disgust
        dislike dismay disregard distress disturb embarrass enjoy excite fascinate forget forgive
        frustrate grasp gratify grieve hate hide horrify ignore impress infuriate irk irritate know
        like love marvel matter mind mourn offend outrage overlook perplex please puzzle realise
        realize regret rejoice relieve relish resent rue sadden shock startle stun surprise thrill
        upset aggravate agitate alarm comfort devastate dishearten enrage envy exasperate flatter
        gall gladden hearten hurt loathe madden mortify mystify pain sicken terrify trouble unnerve
        absurd amazing angry ashamed aware awful conscious curious fortunate funny furious glad
        grateful happy incredible interesting ironic lucky mad mindful nice notable noteworthy
        oblivious odd outrageous proud regrettable remarkable sad shameful sorry strange striking
        terrible thankful tragic unaware unfortunate unhappy unlucky weird wonderful awareness
        coincidence fact irony knowledge miracle pity secret shame""",
    ),
    (
        ("that",),
        Implication(Effect.HOLDS),
        """ascertain demonstrate detect discern emerge establish follow happen illustrate
        mean.01 prove recall recollect reveal see show transpire turn_out uncover underline
        underscore verify witness apparent clear evident obvious plain undeniable proof reality
        truth""",
    ),
    (
        ("that",),  # These are semi-factives, whose clause need not hold once they are negated.
        Implication(Effect.HOLDS, Effect.OPEN),
        """discover figure_out find_out learn notice recognise recognize rediscover remember spot
        understand""",
    ),
    (("that",), Implication(Effect.CONCEDES), "find"),
    (("that",), IMPLICATIVE, "true case correct"),
    (("that",), UNDECIDED, "be ensure guarantee make_sure good great important natural right"),
    (
        ("that",),
        Implication(Effect.CONCEDES, Effect.OPEN),
        """acknowledge admit apologise apologize bemoan concede confirm disclose divulge lament
        note observe point_out""",
    ),
    (
        ("that",),
        Implication(Effect.ATTESTS, Effect.PLAUSIBLE),
        """accept add announce certify clarify confess confide document emphasise emphasize explain
        highlight inform mention notify record reiterate remind stress warn""",
    ),
    (
        ("that",),
        Implication(Effect.CLAIMS, Effect.DENIES),
        "believe consider feel figure reckon suppose think",
    ),
    (
        ("that",),
        REPORTING,
        """adamant certain confident convinced positive sure accusation allegation argument
        assertion assumption belief charge claim conclusion contention finding impression message
        news opinion perception report rumor rumour statement story suspicion testimony view
        word""",
    ),
    (("that", "to"), Implication(Effect.APPEARS), "appear look seem sound"),
    (
        ("that",),
        Implication(Effect.DENIES, Effect.OPEN),
        """contest contradict denial deny disagree disbelieve dismiss dispute exclude rebut refute
        reject rule_out""",
    ),
    (("that",), Implication(Effect.ENTERTAINS, Effect.CLAIMS), "doubt question"),
    (
        ("that",),
        Implication(Effect.ENTERTAINS),
        """advocate anticipate ask beg bet command decree demand desire dread enquire envisage
        envision expect fear forecast foresee hope hypothesise hypothesize inquire intend mandate
        order pledge pray predict prefer project promise propose recommend request require speculate
        stipulate theorise theorize threaten urge vow want wish wonder worry afraid anxious concern
        concerned hopeful optimistic""",
    ),
    (
        ("that",),
        UNCOMMITTED,
        "check daydream depend dream fancy fantasise fantasize hallucinate imagine picture provide",
    ),
    (
        ("that",),
        Implication(Effect.FAILS, Effect.OPEN),
        """debunk delude disprove dupe fabricate fool misinform mislead fake feign lie pretend false
        fallacy illusion impossible incorrect misconception myth pretence pretense untrue""",
    ),
    (
        ("to",),
        IMPLICATIVE,
        """begin bother care choose come commence condescend contrive dare deign elect get go_on
        grow happen hasten hurry live manage opt proceed prove remember rush serve start tend
        trouble turn turn_out use.03 venture""",
    ),
    (
        ("to",),
        Implication(Effect.HOLDS),
        """bring bully cajole cause coax coerce compel continue convince deceive drive dupe force
        hear help incite induce inspire manipulate mislead lead make notice observe persuade prompt
        provoke see show spur trick watch witness""",
    ),
    (
        ("to",),
        Implication(Effect.UNSURE, Effect.FAILS),
        "able afford allow enable have have.02 hate learn let like love permit",
    ),
    (("to",), UNDECIDED, "appoint find hire keep leave oblige pause stop use"),
    (("to",), Implication(Effect.FAILS, Effect.HOLDS), "fail failure forget neglect omit"),
    (
        ("to",),
        Implication(Effect.PLAUSIBLE),
        """agree aim arrange attempt consent decide determine endeavor endeavour exist fight labor
        labour move offer prepare promise resolve seek set_out strain strive try undertake volunteer
        work""",
    ),
    (
        ("to",),
        Implication(Effect.FAILS, Effect.PLAUSIBLE),
        "cease decline feign forbear inability pretend refusal refuse remain unable",
    ),
    (("to",), Implication(Effect.PLAUSIBLE, Effect.HOLDS), "hesitate struggle"),
    (("to",), FACTIVE, "amaze astonish delight disappoint horrify relieve shock stun surprise"),
    (
        ("to",),
        REPORTING,
        """allege assume believe claim confirm consider declare deem estimate hold judge know
        perceive presume proclaim profess pronounce purport reckon report repute rumor rumour say
        suspect think understand""",
    ),
    (
        ("to",),
        UNCOMMITTED,
        """ask demand order want
        about afraid be bound certain due eager free hard keen likely necessary possible ready
        reluctant sure unlikely unwilling willing ability bid chance desire duty effort intention
        need opportunity permission plan plot power right threat way""",
    ),
    (
        ("ing",),
        FACTIVE,
        "apologise apologize congratulate forget forgive regret remember resent sorry thank",
    ),
    (
        ("ing",),
        Implication(Effect.HOLDS),
        f"""begin carry_on catch commence continue end_up enjoy finish go_on keep persist resume see
        spend start wind_up {_CONVICTING}""",
    ),
    (("ing",), IMPLICATIVE, "bother manage succeed"),
    (
        ("ing",),
        Implication(Effect.FAILS, Effect.OPEN),
        "avert avoid dodge escape evade fail fake feign forgo prevent resist skip",
    ),
    (
        ("ing",),
        REPORTING,
        "acknowledge admit concede confess confirm mention recall recollect",
    ),
    (
        ("ing",),
        REPORTING,
        f"{_ACCUSING} {_BLAMING} boast brag claim credit describe report",
    ),
    (("ing", "object"), Implication(Effect.DENIES, Effect.OPEN), "deny"),
    (
        ("ing",),
        UNCOMMITTED,
        f"""advocate aim anticipate ban cease chance commit consider contemplate danger debate delay
        discuss dream envisage fear forbid give_up hope imagine intend intention look_forward oppose
        plan possibility postpone prohibit propose prospect put_off quit recommend risk rule_out
        stop suggest think capable incapable interested {_ACQUITTING}""",
    ),
    (
        ("from",),
        Implication(Effect.FAILS, Effect.OPEN),
        "abstain block deter dissuade far keep preclude prevent refrain restrain save spare stop",
    ),
    (
        ("from",),
        UNCOMMITTED,
        "ban bar discourage disqualify exclude exempt forbid prohibit protect restrict",
    ),
    (
        ("object",),
        Implication(Effect.FAILS, Effect.OPEN),
        "avert avoid foil forestall prevent thwart",
    ),
    (("object",), Implication(Effect.APPEARS), "allege"),
    (("ing",), Implication(Effect.APPEARS), "responsibility"),
    (("oblique",), REPORTING, _ACCUSING),
    (("oblique",), UNCOMMITTED, _ACQUITTING),
    (("oblique",), Implication(Effect.HOLDS), _CONVICTING),
]

IMPLICATIONS: dict[tuple[str, Form], Implication] = {
    (word, form): implication
    for forms, implication, words in _ROWS
    for form in forms
    for word in words.split()
}

"""The lemmas of the verbs that give a quotation's speaker."""

# These say that someone spoke, wherever they stand.
SPEAKING = frozenset(
    """acknowledge add admit advise affirm allege announce answer argue ask assert assure boast
    caution claim comment complain concede conclude confess confirm contend cry declare deny
    disclose elaborate emphasise emphasize exclaim explain gasp groan growl grumble hiss inform
    inquire insist interject interrupt joke lament mention moan mumble murmur mutter note pledge
    predict proclaim promise quip reaffirm reassert recall reiterate remark reply report respond
    retort roar say scream shout sigh snarl sob speak stammer state stress suggest tell testify
    tweet urge vow warn whisper write yell
    """.split()  # noqa: SIM905
) | {"point out", "sum up", "cry out", "call out"}
# These have other uses too, so they count only in a sentence that has the quotation.
QUOTING = frozenset(
    """accuse agree apologise apologize applaud assail beg believe blame blast brand call
    challenge chant characterise characterize cite condemn consider counter criticise criticize
    decry deem defend demand denounce describe disagree dismiss encourage estimate express fear
    feel hail hope indicate invite label maintain mock observe order plead post praise propose
    protest question read recommend refer reject remind repeat request reveal rule slam swear
    talk term thank think threaten voice welcome wonder
    """.split()  # noqa: SIM905
)
# After one of these, the next quotation is usually another person's.
CONVERSING = frozenset({"ask", "answer", "reply", "retort", "whisper", "cry", "murmur", "mutter"})

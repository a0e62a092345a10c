"""The words that PropBank's frame files 3.1 misspell or cut short, each with its right spelling.

This is a list because the nearest word in a dictionary is often a different word.
"""

_PAIRS = """
aable:able abadoner:abandoner ablility:ability absense:absence abt:about abundancy:abundance
acccomplish:accomplish achievment:achievement acquring:acquiring adulturations:adulterations
againt:against aggitation:agitation agressor:aggressor ahed:ahead alloted:allotted
ambiuous:ambiguous ancestory:ancestry antipated:anticipated appt:appointment
arbtrariness:arbitrariness aromitization:aromatization arrangment:arrangement arrythmia:arrhythmia
articularors:articulators artilliary:artillery attibute:attribute attribe:attribute aviod:avoid
awakeing:awaking babyistter:babysitter becomeing:becoming becomng:becoming beleive:believe
binded:bound blcked:blocked burried:buried burrrowed:burrowed campgaign:campaign ceratin:certain
characterisitc:characteristic choosen:chosen chosing:choosing circumferance:circumference
cloroplast:chloroplast coild:coiled comforming:conforming commited:committed committe:committee
commucate:communicate comparmentalized:compartmentalized competion:competition comsuming:consuming
concieving:conceiving configuation:configuration conjuction:conjunction conspiritor:conspirator
constitents:constituents consumated:consummated contension:contention contrentrated:concentrated
contrentrater:concentrator controled:controlled coordiation:coordination
correspondance:correspondence corrput:corrupt critizer:criticizer cummulate:cumulate
cummulative:cumulative currate:curate decieved:deceived definining:defining depeded:depended
descibing:describing desparate:desperate destoryed:destroyed detroy:destroy develope:develop
dicontented:discontented diffculty:difficulty disapear:disappear disaproved:disapproved
disasterous:disastrous diseas:disease disintegating:disintegrating dispaly:display
distroyed:destroyed distrubiting:distributing docotr:doctor doiging:doing downvalueing:downvaluing
eastablish:establish ecstacy:ecstasy ect:etc elctions:elections eliminte:eliminate
emboider:embroider employement:employment enitity:entity enity:entity entitiy:entity
enviornmentally:environmentally equiped:equipped erradicate:eradicate erroded:eroded
euphamism:euphemism everday:everyday excerciser:exerciser excitment:excitement exhange:exchange
existant:existent explaination:explanation featurs:features femenine:feminine ferel:feral
floped:flopped forcful:forceful foregiveness:forgiveness forgeing:forging fulfuller:fulfiller
fullfillment:fulfillment gestered:gestured glyosyl:glycosyl gradiant:gradient hancuffed:handcuffed
happenening:happening harrassed:harassed havnig:having hinderance:hindrance hirsuit:hirsute
idiological:ideological idtioms:idioms imaginitive:imaginative immediatly:immediately impell:impel
impingment:impingement impossing:imposing inadaquate:inadequate incorrecty:incorrectly
indefinately:indefinitely indepedent:independent independet:independent indispensible:indispensable
inefectual:ineffectual inentionally:intentionally inffective:ineffective inhospitible:inhospitable
initator:initiator innoculated:inoculated inspriation:inspiration inspring:inspiring
instrment:instrument instruemtn:instrument instrumet:instrument instument:instrument
instumental:instrumental intentially:intentionally interperate:interpret intranstiive:intransitive
intranstive:intransitive intrument:instrument involvment:involvement iteslf:itself lehal:lethal
lept:leapt ligh:light lighly:lightly locaction:location loctation:location loomig:looming
lving:living managment:management meadian:median measurment:measurement meaterial:material
medddled:meddled menstural:menstrual merriage:marriage metpahorically:metaphorically
metphorical:metaphorical mnetion:mention multple:multiple obscurred:obscured occurance:occurrence
occurence:occurrence occuring:occurring occurrance:occurrence oject:object onesself:oneself
oppinion:opinion outide:outside outted:outed overies:ovaries overriden:overridden parafin:paraffin
particpants:participants partipated:participated passanger:passenger pasttime:pastime
paticularly:particularly peices:pieces perciever:perceiver performng:performing
permissable:permissible perpositional:prepositional persue:pursue pigenholed:pigeonholed plac:place
plaintif:plaintiff playwrite:playwright postoned:postponed poviding:providing preferrable:preferable
premeable:permeable proceding:proceeding promendaded:promenaded pronuonce:pronounce
prophecied:prophesied proposterous:preposterous protien:protein punishent:punishment
quarrantined:quarantined recepient:recipient recieved:received recieving:receiving
redishness:reddishness referal:referral refering:referring relativly:relatively
repetative:repetitive reqretted:regretted responce:response responcible:responsible
restruucturing:restructuring resusitate:resuscitate rythm:rhythm rythmic:rhythmic sargeant:sergeant
seaking:seeking seconday:secondary senstive:sensitive separat:separate sepatation:separation
seperate:separate seperated:separated seperation:separation servent:servant severly:severely
shortciruited:short-circuited simultaniously:simultaneously sisnister:sinister smth:something
solidfy:solidify spacially:spatially specifica:specific splilling:spilling statment:statement
sth:something stiches:stitches stimulous:stimulus stong:strong straightfoward:straightforward
stricking:striking stringgs:strings stupefication:stupefaction subsitute:substitute
subtance:substance succesion:succession sumarizing:summarizing summerization:summarization
summerize:summarize supevise:supervise supress:suppress supressed:suppressed supressing:suppressing
surpise:surprise surrepticious:surreptitious symmety:symmetry sytlish:stylish tassle:tassel
tattletail:tattletale teated:treated teh:the tennant:tenant theraputic:therapeutic thign:thing
tranfer:transfer tranform:transform transfered:transferred transfering:transferring
transversly:transversely trasport:transport tyranical:tyrannical tyrranical:tyrannical
undesireable:undesirable unrinate:urinate unsoffisticated:unsophisticated unusal:unusual
unwaware:unaware ususally:usually vaild:valid vessle:vessel wich:which withold:withhold
witholder:withholder witholding:withholding writting:writing
"""
SPELLINGS = dict(pair.split(":") for pair in _PAIRS.split())

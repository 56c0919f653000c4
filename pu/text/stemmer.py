"""English stems. Any change to what `stem` returns needs a new tokenizer.VERSION.

A word first loses its inflection, which takes all its forms to one base; only then are derivational endings taken off
that base. So the forms of a word stay together however much or little is taken in the second step.
"""

from __future__ import annotations

from pu.text.lexicon.stopwords import ENGLISH

# Each entry is a word and its irregular forms. Forms that are as often another word (rose, ground, bit) are left out.
_FAMILIES = """
    arise:arose:arisen awake:awoke:awoken beat:beaten become:became begin:began:begun bend:bent bite:bitten bleed:bled
    blow:blew:blown break:broke:broken breed:bred bring:brought build:built burn:burnt buy:bought catch:caught
    choose:chose:chosen cling:clung come:came creep:crept deal:dealt dig:dug draw:drew:drawn dream:dreamt
    drink:drank:drunk drive:drove:driven eat:ate:eaten fall:fell:fallen feed:fed feel:felt fight:fought find:found
    flee:fled fly:flew:flown forbid:forbade:forbidden forget:forgot:forgotten forgive:forgave:forgiven free:freed
    freeze:froze:frozen get:got:gotten give:gave:given go:went:gone:goes grow:grew:grown hang:hung hear:heard
    hide:hid:hidden hold:held keep:kept kneel:knelt know:knew:known lay:laid lead:led leap:leapt learn:learnt
    leave:left lend:lent light:lit lose:lost make:made mean:meant meet:met mistake:mistook:mistaken overcome:overcame
    oversleep:overslept pay:paid rebuild:rebuilt repay:repaid rewrite:rewrote:rewritten ride:rode:ridden ring:rang:rung
    rise:risen run:ran say:said see:saw:seen seek:sought sell:sold send:sent sew:sewn shake:shook:shaken shine:shone
    shoot:shot show:shown shrink:shrank:shrunk sing:sang:sung sink:sank:sunk sit:sat ski:skied sleep:slept slide:slid
    smell:smelt speak:spoke:spoken speed:sped spell:spelt spend:spent spill:spilt spin:spun stand:stood
    steal:stole:stolen stick:stuck sting:stung strike:struck swear:swore:sworn sweep:swept swim:swam:swum swing:swung
    take:took:taken teach:taught tear:tore:torn tell:told think:thought throw:threw:thrown undergo:underwent:undergone
    understand:understood wake:woke:woken wear:wore:worn weave:wove:woven weep:wept win:won withdraw:withdrew:withdrawn
    write:wrote:written die:dying lie:lying tie:tying dye:dyed eye:eyed panic:panicked:panicking
    child:children grandchild:grandchildren man:men woman:women person:people foot:feet tooth:teeth mouse:mice
    goose:geese wife:wives knife:knives wolf:wolves half:halves shelf:shelves bookshelf:bookshelves calf:calves
    loaf:loaves scarf:scarves thief:thieves elf:elves bus:buses gas:gases quiz:quizzes menu:menus cactus:cacti
    fungus:fungi crisis:crises thesis:theses analysis:analyses diagnosis:diagnoses:diagnose:diagnosed
    criterion:criteria phenomenon:phenomena index:indices matrix:matrices tv:tvs pc:pcs id:ids ad:ads
    marry:marriage:marriages decide:decision:decisions injure:injury:injuries anxious:anxiety
    organize:organise:organised:organising:organisation:organiser realize:realise:realised:realising:realisation
"""
_FORMS = {word: forms for word, *forms in (family.split(":") for family in _FAMILIES.split())}
_IRREGULAR = {form: word for word, forms in _FORMS.items() for form in forms}

# What looks like an inflection or a silent e is part of these words.
_UNINFLECTED = """
    news series species always perhaps lens bias atlas canvas alias christmas diabetes physics mars james lucas
    morning evening wedding ceiling earring herring pudding spring hundred united sacred naked wicked
    julie marie suite paste
"""
# Bases whose ending, taken off, would leave another word: university and universe, apartment and apart.
_UNDERIVED = """
    university universal organic organiz organism general generous generat experiment experienc policy animal
    community communism communist busy business important internal international department apartment basement
    positiv position personal personality several customer engineer relativ factory battery family early hardly
    lately nearly italy emily authority majority minority security activity accountant coordinat conservativ
    executiv passion mission president consumer mental medical physical musical character sentenc witness
    critical original professional currency emergency fitness transmission informal designat responsibl
    comedy importanc increment incredibl audition edition publication formation authoriz objectiv reformat
"""
_WHOLE = frozenset(_UNINFLECTED.split()) | ENGLISH
_FINAL = frozenset(_UNDERIVED.split())

# Endings of a base, which has already lost its silent e, and what replaces them. A light ending may follow one syllable
# (kind-ness); a heavy one needs two (adopt-ion, but not not-ion).
_LIGHT = {"iness": "y", "ness": "", "iful": "y", "ful": "", "ily": "y", "bly": "bl", "ly": "", "ment": "", "ical": "ic"}
_LIGHT |= {"ation": "at", "ational": "at", "ator": "at", "tional": "tion", "ality": "al", "bility": "bl"}
_HEAVY = "al anc ancy enc ency ant ent er ic abl ibl ism ist at ity ous iv iz is tion sion y"
_ENDINGS = {ending: (new, 1) for ending, new in _LIGHT.items()} | dict.fromkeys(_HEAVY.split(), ("", 2))
_ENDINGS |= {"tion": ("t", 2), "sion": ("s", 2)}

# A y is a vowel except beside one or at the start; _shape sorts that out.
_SOUNDS = bytes.maketrans(b"aeioubcdfghjklmnpqrstvwxz", b"v" * 5 + b"c" * 20)


def stem(word: str) -> str:
    """The stem of a folded word. One that is not plain English letters comes back as it is, except that 8th is 8.

    Stop words are their own stems, and no other word is given a stop word's: "outing" is not "out".
    """
    if not (word.isascii() and word.isalpha()):
        return word[:-2] if word.endswith(("st", "nd", "rd", "th")) and word[:-2].isdigit() else word
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or word in _WHOLE:
        return word
    singular = _singular(word)
    singular = _IRREGULAR.get(singular, singular)
    if singular in _WHOLE:
        return word if singular in ENGLISH else singular
    root = _root(_base(singular))
    return singular if root in ENGLISH else root


def beginnings(term: str) -> list[str]:
    """Prefixes, one of which starts every word whose stem is `term`: a way to find them without stemming a text."""
    prefix = term[:-1] if len(term) > 2 and term.endswith(("e", "y", "bl")) else term
    families = (forms for word, forms in _FORMS.items() if word.startswith(prefix) and stem(word) == term)
    return [prefix, *(form for forms in families for form in forms if not form.startswith(prefix))]


def _shape(word: str) -> bytes:
    """The word as consonants and vowels: "play" is b"ccvc"."""
    shape = word.encode().translate(_SOUNDS)
    if b"y" in shape:
        return shape.replace(b"cy", b"cv").replace(b"y", b"c")
    return shape


def _syllables(word: str) -> int:
    """How many vowel groups a consonant closes."""
    return _shape(word).count(b"vc")


def _needs_e(word: str) -> bool:
    """Whether an e after this tells two words apart, as in hop and hope, Tim and time."""
    shape = _shape(word.replace("qu", "q"))
    return shape == b"vc" or (shape.endswith(b"cvc") and shape.count(b"v") == 1 and word[-1] not in "wxy")


def _singular(word: str) -> str:
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "sis")) else word


def _base(word: str) -> str:
    """What a singular word shares with its -ed and -ing forms."""
    if word.endswith("eed"):
        return word[:-1] if word.endswith(("agreed", "teed")) else word
    body = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if body == word or b"v" not in _shape(body):
        return _without_e(word)
    if word.endswith("ied") or (len(body) == 2 and body[1] == "u"):
        return _without_e(body + "e")
    if len(body) > 3 and body[-1] == body[-2] and body[-1] in "bdgmnprtv":
        return body[:-1]
    return body + "e" if _needs_e(body) else _base(body) if body.endswith("eed") else _single_l(body)


def _without_e(word: str) -> str:
    if len(word) <= 3 or word.endswith("ee"):
        return word
    if word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith("e") and not _needs_e(word[:-1]) else _single_l(word)


def _single_l(word: str) -> str:
    """Travelled and traveled are one word; fill and file are not."""
    return word[:-1] if word.endswith("ll") and _syllables(word) > 1 else word


def _root(base: str) -> str:
    """The base with its derivational endings taken off, the longest that fits first."""
    while base not in _FINAL:
        for size in range(min(7, len(base) - 3), 0, -1):
            rule = _ENDINGS.get(base[-size:])
            if rule and (shorter := _without_ending(base, size, *rule)):
                base = shorter
                break
        else:
            break
    return base


def _without_ending(base: str, size: int, new: str, syllables: int) -> str | None:
    body, ending = base[:-size], base[-size:]
    if _syllables(body + new if ending in ("tion", "sion", "ation", "ator") else body) < syllables:
        return None
    # Apply, reply and comment only look derived.
    if (ending == "ly" and body[-1] in "aiopu" and not body.endswith("eep")) or (ending == "ment" and len(body) < 4):
        return None
    return _base(body + new)

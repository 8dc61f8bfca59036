"""The words that mark secrets, as `labels.normalize_label` spells them: lower case, no accents.

Explicit markers are obeyed, so they must agree with docs/secrets.md. The other lists only make
a label ambiguous, so they can be generous.
"""


def _parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Explicit markers

_GM = r"(?:gm|dm|referee|game-?master|dungeon-?master|keeper)s?"
GM_PHRASE_PATTERN = (
    rf"(?:for-(?:the-)?)?{_GM}(?:-?(?:eyes-)?only|-?notes?|-secrets?|-info(?:rmation)?)+"
    r"|for-(?:the-)?[gd]ms?|not-for-(?:the-)?players"
)
GM_ABBREVIATIONS = _parse_words("gm dm gms dms")
SECRET_LABELS = _parse_words("secret secrets spoiler spoilers")
SECRET_TYPES = SECRET_LABELS | _parse_words(
    "gm dm private hidden gmonly dmonly gmnote gmnotes dmnote dmnotes"
)
SECRET_TAGS = _parse_words(
    "secret private hidden draft unpublished gm dm gm-only dm-only gmonly dmonly"
)
PUBLISH_PROPERTIES = _parse_words("publish published public share dg-publish visible")
TAG_PROPERTIES = _parse_words("tags tag status visibility access audience")

# Words that make a label ambiguous. A phrase is joined by hyphens.

GM_WORDS = GM_ABBREVIATIONS | _parse_words("""
    referee referees game-master game-masters gamemaster gamemasters dungeon-master
    dungeon-masters dungeonmaster behind-the-screen behind-the-scenes
    sl spl spielleiter spielleiterin spielleitung spielmeister meisterwissen meisterinfo
    meisterinfos meisterinformation meisterinformationen
    dj director-de-juego directora-de-juego director-del-juego amo-del-calabozo
    mj mjs mdj maitre-du-jeu maitre-de-jeu maitresse-du-jeu maitre-du-donjon meneur-de-jeu
    meneuse-de-jeu
    maestro-di-gioco maestro-del-gioco maestro-de-juego
    mestre-do-jogo mestre-de-jogo mestre-da-masmorra
""")
SECRECY_WORDS = SECRET_LABELS | _parse_words("""
    hidden hiden hide private confidential classified unrevealed undiscovered unpublished redacted
    not-for-players not-for-the-players no-players players-keep-out do-not-read dont-read
    do-not-share do-not-publish do-not-show do-not-reveal eyes-only
    geheim versteckt verborgen privat vertraulich nicht-fur-spieler nicht-fur-die-spieler
    secreto secreta secretos secretas oculto oculta ocultos ocultas ocultar escondido escondida
    escondidos escondidas privado privada privados privadas confidencial no-para-jugadores
    secrete secretes cache cachee caches cachees prive privee prives privees confidentiel
    confidentielle divulgachis pas-pour-les-joueurs
    segreto segreta segreti segrete nascosto nascosta nascosti nascoste privato privata privati
    riservato riservata riservati riservate non-per-i-giocatori
    segredo segredos sigiloso sigilosa nao-para-jogadores
""")
# Matched anywhere in a word, for compounds and inflections.
SENSITIVE_STEM_PATTERN = (
    r"secret(?!a[ir]|ion)|spoiler|geheim|spielleit|versteckt|verborgen|vertraulich"
    r"|\b[gd]ms?(?:only|note|info|prep|eyes)"
)
# These have everyday meanings, so they count only if the label's other words are FILLER_WORDS.
WEAK_WORDS = _parse_words("""
    keeper keepers judge judges narrator storyteller warden mc master masters draft drafts
    meister erzahler entwurf
    narrador narradora director directora guardian arbitro borrador
    md maitre meneur meneuse conteur gardien arbitre brouillon masque masquee
    maestro narratore custode bozza
    mestre mestra guardiao rascunho
""")
FILLER_WORDS = _parse_words("""
    for the is to only note notes info information eyes prep section
    nur fur den die des notiz notizen hinweis hinweise wissen infos informationen
    solo para el la de del al nota notas informacion
    pour le du au seulement uniquement reserve informations
    per il informazioni appunti
    so somente apenas o do ao anotacoes informacao informacoes
""")
# Release 1.2.0 withheld asides with these labels from cells.
LEGACY_ASIDE_LABELS = _parse_words("note notes todo")
RANGE_START_WORDS = _parse_words("start begin beginn anfang inicio debut inizio")
RANGE_END_WORDS = _parse_words("end stop ende fin fine fim")

# Flags

# A "no" or a blank under a heading with one of these may mean that the row is secret.
VISIBILITY_WORDS = _parse_words("""
    visible public publish published reveal revealed known discovered show shown share shared
    sichtbar offentlich bekannt entdeckt enthullt veroffentlicht
    publico publica publicado revelado revelada conocido conocida descubierto
    publique publie revele revelee connu connue decouvert
    visibile pubblico pubblicato rivelato conosciuto scoperto
    visivel conhecido conhecida descoberto
""")
NEGATION_WORDS = _parse_words("not nicht no non pas nao")
# With one of these, a row such as "Secret items" is a divider and not an invention's name.
GROUP_WORDS = _parse_words("""
    inventions items gadgets devices words projects gear equipment loot stuff things section below
    ideas entries
    erfindungen gegenstande inventos objetos objets invenzioni oggetti invencoes itens
""")
YES_WORDS = _parse_words("""
    yes y true on x 1 ✓ ✔ ☑ ✅ hidden ja wahr oui vrai sí si sì sim verdadero vero verdadeiro
""")
NO_WORDS = _parse_words("no n false off 0 - – — ☐ nein falsch non faux falso não nao")

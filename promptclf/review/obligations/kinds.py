"""Says what a duty or a right is about, from its verb, its other words and its heading."""

import re
from collections import defaultdict

OTHER = "Other"

# For each label of the task commercial_obligation: words that all but settle it, and words that hint at it.
_CUES = {
    "Payment": (
        r"pay|paid|repay|prepay|pric(?:e|ing)|reimburs|invoic|refund|remit|royalt|rent\b|fees?\b|compensat|tax|set.?off|offset|commissions?\b|salary",
        r"contribut|proceeds|monies|costs?\b|expens|charg|bear\b|borne|credit|amount|deduct|discount|interest at|\$|dollar|revenue|deposit",
    ),
    "Performance": (
        r"deliver(?:y|ies|ables)|ship|manufactur|purchase orders?|forecast|service levels?|technical support",
        r"perform|produce|deliver|suppl(?:y|ie[sd])|provide|furnish|services?\b|products?\b|goods|purchas|orders?\b|support|"
        r"develop|install|host|train|assist|cooperat|accept|reject|test|sell|distribut|packag|work\b|make available",
    ),
    "Notice and reporting": (r"notif|report|inform(?:ed)?\b|^advise\b|^(?:\w+ ){0,3}notices?\b", r"notices?\b|statement|address|updates"),
    "Records and audit": (r"audit|books (?:and|of)|records\b|(?:keep|maintain)\b.{0,30} record\b", r"inspect|examin|accountant"),
    "Confidentiality": (
        r"confiden|non-?disclos|secre[ct]|proprietary information|receiving party|disclosing party|evaluation material",
        r"disclos|divulg|destroy",
    ),
    "Intellectual property": (
        r"intellectual prop|patent|trade.?mark|copyright|sub-?licen|licen[sc]es?\b|reverse.?engineer|decompil|invention|"
        r"right, title|marks?\b|logo|derivative work|source code|proprietary right",
        r"own(?:s|ership|ed)\b|property of|licensed\b|infring|software|know-how|likeness|reproduc|technology|cop(?:y|ies)|grant",
    ),
    "Exclusivity and competition": (
        r"compet(?:e\b|it|ing)|non-?compet|solicit|(?<!non-)exclusive distributor|exclusivity|first (?:refusal|offer|negotiation)|outside (?:of )?the territory",
        r"(?<!non-)(?<!non- )exclusive(?:ly)? (?:right|distribut|suppl|provid|from)|hire|entice",
    ),
    "Warranty": (r"warrant(?:y|ies|s\b|ed)|merchantab", r"defect|disclaim|non-?conform|represent(?:s|ations)\b"),
    "Indemnity": (r"indemn|harmless", r"defen[cds]|settle"),
    "Liability": (r"liable|force majeure|consequential|limitations? (?:of|on) (?:liab|damages)|beyond (?:its|their|the) (?:reasonable )?control|aggregate liab", r"liabilit|damages|risk of loss"),
    "Insurance": (r"insur(?:ance|e)", r"coverage|polic(?:y|ies)|premium"),
    "Term and termination": (r"terminate|renew|termination(?:$|:)|^term(?:$|:)|^termination|^term and", r"terminat|expir|suspend|cancel|cease|extend|cure\b"),
    "Assignment": (r"assign(?:ment|ed|ability)?\b|subcontract(?:ing|s)?\b|(?:use|engage|appoint) subcontractors|sub-contract\b|sublet|subleas(?:e|ing)\b|delegate", r"transfer|change (?:of|in) control"),
    "Compliance": (r"compl(?:y|iance)\b[^.;]{0,60}\b(?:laws?|regulat|statut)|regulatory|brib|corrupt|permits", r"laws\b|regulations|compl(?:y|iance)|governmental|recall|unlawful|illegal"),
    "Premises": (r"alterations?\b|surrender|vacate|occup(?:y|ancy)|quiet enjoy", r"premises|building|repair|fixtures|parking|utilities"),
    "Marketing": (r"advertis|promot|disparag|publicity|press release|announce|marketing", r"market\b|banner|endorse|sponsorship|appearance|display|signage|links?\b"),
    "Legal process": (r"arbitra|dispute|injunct|jury|jurisdiction|mediat|equitable relief|litigation", r"court|remedies|proceeding|suit\b|attorney|waive"),
    "Information security": (r"(?:information|data|network|cyber).?security|security (?:measure|breach|incident|control|program)|encrypt|virus|malware|malicious|disaster recovery|password", r"security|unauthori[sz]ed access|safeguard|back.?up"),
    "Data privacy": (r"personal (?:data|information)|personally identif|privacy|data protection|gdpr|hipaa|data subject", r"(?:customer|user) data"),
    "Screening and onboarding": (r"background (?:check|screen|investig)|drug (?:test|screen)|onboard|vetting", r"screening"),
    "Personnel allocation": (r"key personnel|staffing|(?:project|account|relationship|alliance) manager", r"personnel|staff\b|point of contact|key employee"),
    "Client HR policy": (r"code of conduct|(?:workplace|site|safety) (?:rules|policies)", r"harass"),
    "HR laws": (r"(?:employment|labou?r) laws?|minimum wage|equal (?:employment )?opportunit|child labou?r|modern slavery", r"discriminat|wages"),
    "Improvement and innovation": (r"continuous(?:ly)? improve|innovation plan|cost (?:reduction|saving)s?", r"benchmark"),
    "Export laws": (r"export (?:control|law|regulat|licen|admin)|re-?export|sanctions|embargo", r"import and export|export and import|traffic in arms"),
    "Standards": (r"iso ?\d|soc ?[12]\b|c?gmp|good manufacturing|industry standards|pci\b", r"certification|quality (?:agreement|assurance|control|system)"),
}  # fmt: skip
_PATTERNS = {kind: [re.compile(rf"(?<!\w)(?:{cue})") for cue in cues] for kind, cues in _CUES.items()}
_STRENGTHS = (2.5, 1.0)
_NEAR = 40  # characters: a cue counts twice at the verb, and half as much again at this distance
_HEADING, _SENTENCE = 1.0, 0.4  # against 1 for a cue far into the clause
_ASIDE = re.compile(
    r"\bat (?:\S+ ){0,4}?(?:cost|expense|charge)(?: and expense)?|\([^()]*\)|\b(?:unless|except|provided,? (?:that|however))\b.*"
)


def kind_of(action: str, sentence: str, heading: str) -> str:
    """`action` is the clause from its verb on, and `sentence` is all of it with any lead-in."""
    action, sentence, heading = _ASIDE.sub("", action.lower()), sentence.lower(), heading.lower()
    scores = defaultdict[str, float](float)
    for kind, patterns in _PATTERNS.items():
        for pattern, strength in zip(patterns, _STRENGTHS, strict=True):
            if found := pattern.search(action):
                scores[kind] += strength * (1 + _NEAR / (_NEAR + found.start()) + (found.start() == 0) / 2)
            elif pattern.search(sentence):
                scores[kind] += strength * _SENTENCE
            if pattern.search(heading):
                scores[kind] += strength * _HEADING
    kind = max(scores, key=lambda kind: scores[kind], default=OTHER)
    return kind if scores[kind] >= 1 else OTHER

# For each kind of the task commercial_obligation: cues that all but settle it, and cues that hint at it.
# A cue is a regular expression for the start of a word, in lower case. ^ is the clause's verb, or a heading's start.
Payment:
  settle: [pay, paid, repay, prepay, 'pric(?:e|ing)', reimburs, invoic, refund, remit, royalt, 'rent\b', 'fees?\b',
    compensat, tax, 'set.?off', offset, 'commissions?\b', salary]
  hint: [contribut, proceeds, monies, 'costs?\b', expens, charg, 'bear\b', borne, credit, amount, deduct, discount,
    interest at, '\$', dollar, revenue, deposit]
Performance:
  settle: ['deliver(?:y|ies|ables)', ship, manufactur, 'purchase orders?', forecast, 'service levels?',
    technical support]
  hint: [perform, produce, deliver, 'suppl(?:y|ie[sd])', provide, furnish, 'services?\b', 'products?\b', goods,
    purchas, 'orders?\b', support, develop, install, host, train, assist, cooperat, accept, reject, test, sell,
    distribut, packag, 'work\b', make available]
Notice and reporting:
  settle: [notif, report, 'inform(?:ed)?\b', '^advise\b', '^(?:\w+ ){0,3}notices?\b']
  hint: ['notices?\b', statement, address, updates]
Records and audit:
  settle: [audit, 'books (?:and|of)', 'records\b', '(?:keep|maintain)\b.{0,30} record\b']
  hint: [inspect, examin, accountant]
Confidentiality:
  settle: [confiden, 'non-?disclos', 'secre[ct]', proprietary information, receiving party, disclosing party,
    evaluation material]
  hint: [disclos, divulg, destroy]
Intellectual property:
  settle: [intellectual prop, patent, 'trade.?mark', copyright, 'sub-?licen', 'licen[sc]es?\b', 'reverse.?engineer',
    decompil, invention, 'right, title', 'marks?\b', logo, derivative work, source code, proprietary right]
  hint: ['own(?:s|ership|ed)\b', property of, 'licensed\b', infring, software, know-how, likeness, reproduc,
    technology, 'cop(?:y|ies)', grant]
Exclusivity and competition:
  settle: ['compet(?:es?\b|it|ing)', 'non-?compet', solicit, '(?<!non-)exclusive distributor', exclusivity,
    'first (?:refusal|offer|negotiation)', 'outside (?:of )?the territory']
  hint: ['(?<!non-)(?<!non- )exclusive(?:ly)? (?:right|distribut|suppl|provid|from)', hire, entice]
Warranty:
  settle: ['warrant(?:y|ies|s\b|ed)', merchantab]
  hint: [defect, disclaim, 'non-?conform', 'represent(?:s|ations)\b']
Indemnity:
  settle: [indemn, harmless]
  hint: ['defen[cds]', settle]
Liability:
  settle: [liable, force majeure, consequential, 'limitations? (?:of|on) (?:liab|damages)',
    'beyond (?:its|their|the) (?:reasonable )?control', aggregate liab]
  hint: [liabilit, damages, risk of loss]
Insurance:
  settle: ['insur(?:ance|e)']
  hint: [coverage, 'polic(?:y|ies)', premium]
Term and termination:
  settle: [terminate, renew, 'termination(?:$|:)', '^term(?:$|:)', '^termination', '^term and']
  hint: [terminat, expir, suspend, cancel, cease, extend, 'cure\b']
Assignment:
  settle: ['assign(?:ment|ed|ability)?\b', 'subcontract(?:ing|s)?\b', '(?:use|engage|appoint) subcontractors',
    'sub-contract\b', sublet, 'subleas(?:e|ing)\b', delegate]
  hint: [transfer, 'change (?:of|in) control']
Compliance:
  settle: ['compl(?:y|iance)\b[^.;]{0,60}\b(?:laws?|regulat|statut)', regulatory, brib, corrupt, permits]
  hint: ['laws\b', regulations, 'compl(?:y|iance)', governmental, recall, unlawful, illegal]
Premises:
  settle: ['alterations?\b', surrender, vacate, 'occup(?:y|ancy)', quiet enjoy]
  hint: [premises, building, repair, fixtures, parking, utilities]
Marketing:
  settle: [advertis, promot, disparag, publicity, press release, announce, marketing]
  hint: ['market\b', banner, endorse, sponsorship, appearance, display, signage, 'links?\b']
Legal process:
  settle: [arbitra, dispute, injunct, jury, jurisdiction, mediat, equitable relief, litigation]
  hint: [court, remedies, proceeding, 'suit\b', attorney, waive]
Information security:
  settle: ['(?:information|data|network|cyber).?security', 'security (?:measure|breach|incident|control|program)',
    encrypt, virus, malware, malicious, disaster recovery, password]
  hint: [security, 'unauthori[sz]ed access', safeguard, 'back.?up']
Data privacy:
  settle: ['personal (?:data|information)', personally identif, privacy, data protection, gdpr, hipaa, data subject]
  hint: ['(?:customer|user) data']
Screening and onboarding:
  settle: ['background (?:check|screen|investig)', 'drug (?:test|screen)', onboard, vetting]
  hint: [screening]
Personnel allocation:
  settle: [key personnel, staffing, '(?:project|account|relationship|alliance) manager']
  hint: [personnel, 'staff\b', point of contact, key employee]
Client HR policy:
  settle: [code of conduct, '(?:workplace|site|safety) (?:rules|policies)']
  hint: [harass]
HR laws:
  settle: ['(?:employment|labou?r) laws?', minimum wage, 'equal (?:employment )?opportunit', 'child labou?r',
    modern slavery]
  hint: [discriminat, wages]
Improvement and innovation:
  settle: ['continuous(?:ly)? improve', innovation plan, 'cost (?:reduction|saving)s?']
  hint: [benchmark]
Export laws:
  settle: ['export (?:control|law|regulat|licen|admin)', 're-?export', sanctions, embargo]
  hint: [import and export, export and import, traffic in arms]
Standards:
  settle: ['iso ?\d', 'soc ?[12]\b', 'c?gmp', good manufacturing, industry standards, 'pci\b']
  hint: [certification, 'quality (?:agreement|assurance|control|system)']

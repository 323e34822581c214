# The questions that a contract manager asks of unclear wording, the most pressing first. Letter case is ignored.
#
#   find    patterns of the unclear words. If one has a group `it`, that is the phrase, and the rest is its setting
#   unless  the sentence holds this, so it gives the detail or the point is idle
#   only    the rule is skipped unless the sentence or its lead-in holds this
#   ask     wordings of the question. The first whose fields can all be filled is used: see wording.py
#   why     follows the quoted phrase in the question's reason
#   kind    vague, if it is not given
#   spare   asked only of a sentence that raises nothing else
#
# A sentence gets one question for each `why`. Words that one rule has matched are not matched again, so a rule with no
# `ask` passes over terms of art.

shorthand:
  AND: '(?:,? (?:and/or|and|or) |, )'
  NOUN: '(?:[ ](?!FUNCTION\b)[a-z][\w''’/-]*+)'
  FUNCTION: '(?:an?|the|and|or|nor|but|of|to|in|into|on|at|by|for|from|with|within|without|under|upon|as|if|that|which|who|when|than|is|are|be|was|were|shall|will|may|must|can|would|has|have|it|its|their|such|any|all|this|after|before|during|prior|between|beyond|through|per|including|not|so|here\w+|there\w+|\w+[^e]ed|\w+ly|relating|regarding|concerning)'
  PERIOD: '(?:\d|\*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty))[\])]*[ -]*(?:\w+ )?(?:hour|day|week|month|year)'
  DATED: '(?:PERIOD|later than|on or before|\b(?:dai|week|month|quarter|annual|immediate|prompt|time|simultaneous|concurrent)ly|\b(?:each|every|per) (?:\w+ )?(?:day|week|month|quarter|year)|\b(?:19|20)\d\d\b|\bwithin\b|as soon as|at the time|\bupon\b|in advance|prior to|\b(?:section|exhibit|schedule|article|paragraph|clause|appendix) )'
  ENOUGH: '(?:(?:commercially )?reasonable|adequate|sufficient|appropriate|suitable|customary|due)'
  FURTHER: '\b(?:(?:further|other) (?:act|action|assurance|instrument|document|thing)s?|execute|executing|execution and delivery)\b'
  DEFINES: '(?:\b(?:means|shall mean|is defined as)\b|"[^"]+" (?:is|includes)\b)'
  SERVES: '(?:provide|supply|perform|prepare|maintain|issue|train|conduct|develop|produce|install|promote|market|advertise|host|organi[sz]e|arrange|manage|monitor|review|inspect|test|update|design|create|distribute|store|attend|obtain|make available|pay|compensate|handle)'
  LEGAL: '(?:[\w-]+ ){0,3}?(?:attorney|legal|counsel|lawyer)'
  DUTY: '\b(?:shall|will|must|agrees? to|undertakes? to)\b'
  DISCRETION: '(?:(?:sole|absolute|reasonable|own|exclusive|business)AND? ?)*(?:discretion|(?:judgment|opinion)(?:(?<=reasonable judgment)|(?<=reasonable opinion)|(?<=sole judgment)|(?<=sole opinion)))'
  COSTS: '(?:costs?|expenses?|expenditures?|fees?|charges?|disbursements|subsistence|compensation)'

# A sentence that raises none of the rules' questions may still leave out a detail of a task. The default model is asked
# about such a sentence, and about no other: of boilerplate, bans and sentences with figures it asks what they say.
task: '\b(?:shall|will|must|agrees? to|undertakes to) (?:also |be responsible (?:for|to) )?SERVES(?:ing)?\b'
no_task: 'PERIOD|[$€£%*]|:$|\b(?:(?:dai|week|month|quarter|annual)ly|automatically|execute|of the essence|incoterms|not?\b|neither|nothing|whereas|indemni|liab|arbitra|courts?\b|notices?\b|surviv|waive|means?\b|confidential|tax|exhibit|schedule|appendix|as follows|govern(?:ed)?\b|construed|counterpart|successors|amend|supersede|independent contractor|force majeure|attorney|unenforceable|applicable law|headings|includ)'

rules:
  - find:
      - '^\W*whereas\b.*'
      - '^.*\b(?:filed separately with|opportunity to (?:consult|read|review (?:this|it))|untrue statement|bargaining|corporate powers?|(?:is|be|held|deemed|found) (?:\S+ ){0,6}unenforceable|good standing|duly (?:and validly )?authori[sz]ed by|self-employment|irreparabl[ey]|injuncti\w+|invalid, illegal|(?:invalid|void|unenforceable) provisions?|provision is invalid)\b.*'
  - find:
      - '(?:in)?(?:adequate|sufficient) (?:remedy|consideration|compensation)'
      - 'sufficient (?:notice|delivery|service)(?= (?:here)?under)'
      - 'sufficiently given'
      - 'sufficient cause'
      - 'due diligence'
      - 'necessary (?:corporate |legal )?(?:power|authority|rights?|action)'
      - 'appropriate (?:protective|remedy|legal|equitable|relief|court|state|federal|tax|government|regulatory|authorit|address|clause|section)\w*'
      - '(?:normal|usual) (?:rules? of|(?:business )?operations?)'
      - 'it (?:is|was|becomes) necessary'
      - 'appropriate (?:location|link|form|\w+ form|person|department|part(?:y|ies)|agenc\w+|official|(?:\w+ )?fee)s?'
      - '(?:except|other than) (?:\S+ ){0,4}timely payments?'
      - 'fail(?:s|ure)? to timely'
      - 'similar (?:\w+ )?(?:laws?|proceedings?|official|import|words|nature|notice|tax\w*)'
      - '(?:terminat\w+|effective)(?: (?!shall|will|must)\S+){0,4} (?:immediately|forthwith)'
      - '(?:due|payable) immediately'
      - 'immediately (?:following|after (?:the )?(?:consummation|giving effect|such))'
      - '(?:immediately|forthwith|promptly) (?:and \w+ )?(?:terminat|preced|previous|below|above|prior|before|availab|become|revert|vest|due|expire)\w*'

  - find:
      - '(?:all |its )?(?P<it>(?:(?:commercially|reasonabl[ey]|best|diligent|good.faith|commercial)\bAND? ?){1,4}(?:\w+ )??(?:efforts?|endeavou?rs?))'
      - 'efforts (?:that are )?reasonable under the circumstances'
      - '(?:a|every) (?:reasonable attempt|effort)'
      - 'all reasonable (?:avenues|means)'
    why: does not say how much must be done
    ask:
      - Which steps must {who} take {to}, to meet the standard of “{it}”?
      - Which steps are required {to}, to meet the standard of “{it}”?
      - In “{where}”, which steps, staff or spending are required?
  - find:
      - 'ENOUGH(?:ANDENOUGH)? (?:\w+(?:AND\w+){0,2} )?(?:steps|measures|precautions|safeguards|actions|procedures)'
      - '(?<=all )necessary (?:steps|measures|precautions)'
      - '(?<=take all )(?:steps|measures|precautions|actions) (?:(?:that|which|as) (?:are|may be) )?(?:reasonably )?necessary'
    unless: 'FURTHER'
    why: does not say how much must be done
    ask:
      - Which measures, at the least, must {who} take {to}?
      - Which measures, at the least, are required {to}?
      - In “{where}”, which measures are required at the least?
  - find:
      - 'material(?:ly)? (?:breach|default|violat)\w*'
      - '(?P<grave>(?:substantial|serious) (?:breach|misconduct))'
    unless: '(?:consider|declar|constitut|deem|shall be)\w* (?:\S+ ){0,3}a material|\bmeans\b|irreparabl'
    why: does not say which failures are grave enough
    ask:
      - Which failures, or what size of loss, are grave enough to count as “{grave}”?
      - Which failures, or what size of loss, are grave enough to count as a material breach?
  - find:
      - 'material,? (?:obligations?|terms?|provisions?|covenants?|conditions?|duties)'
    only: '\b(?:breach|default|fail|violat)'
    why: does not say which failures are grave enough
    ask:
      - Which of the contract's provisions count as material, so that breaking one has this effect?
  - find:
      - 'ENOUGH(?:ANDENOUGH)? (?:(?:prior|advanced?|written) ){0,3}noti(?:ce|fication)'
    unless: 'PERIOD.{0,25}notice|notice.{0,30}PERIOD'
    why: sets no notice period
    ask:
      - In “{where}”, how many days' notice must be given?
  - find:
      - '(?<!full and )(?:prompt|timely|immediate) (?:(?:prior|advance|written) ){0,3}(?:notice|notification|payments?|delivery|response|disclosure|action|access)'
      - 'as (?:soon|promptly|quickly) as (?:is )?(?:reasonably |commercially )?(?:practicable|practical|possible|feasible)'
      - '(?:in|on) an? (?:\w+ and )?timely(?: and \w+|, \w+(?: \w+)?)? (?:manner|fashion|basis)'
      - 'without (?:undue |unreasonable |any )?delay'
      - '(?<=notice )(?:\S+ ){0,20}?(?P<it>as is reasonable under the circumstances)'
      - 'with reasonable (?:dispatch|promptness)'
      - 'in due course'
      - '(?:reasonably )?promptly'
      - 'expeditiously'
      - '(?:(?<=shall )|(?<=will ))timely'
      - '(?:with)?in a (?:commercially )?reasonable (?:period of time|amount of time|time ?frame|time|period)'
    unless: '(?:in any (?:event|case)|promptly\W+(?:\w+ ){0,6}(?:within|at least)).{0,40}PERIOD|(?:later|longer) than|not to exceed|fail\w* (?:\w+ ){0,6}(?:timely|prompt)|(?:allow|permit|enable|ensure) (?:for |the )?(?:prompt|timely)|reports required|\barbitrator'
    only: 'DUTY|\b(?:may|if|not|provided|obligation)\b|noti'
    why: sets no time limit
    ask:
      - Within how many days {must}?
      - What is the deadline, in days, to {do}?
      - In “{where}”, what is the deadline in days?
  - find:
      - 'immediately'
      - 'forthwith'
    unless: '(?:in (?:any|no) (?:event|case)|later than|within).{0,40}PERIOD|\bmay (?:be )?(?:terminate|discontinue|suspend)|right to terminate'
    only: '\b(?:notif|notice|inform|advis|report|return|deliver|pay|paid|remov|refund|ceas|discontinu|stop|replac|provid|execut|submit|take)'
    why: sets no time limit
    ask:
      - Within how many hours or days {must}?
      - How many hours or days are allowed to {do}?
      - In “{where}”, what is the deadline in hours or days?
  - find:
      - '(?:reasonable|adequate|sufficient|substantial|extended) (?:\w+ )?(?:period of time|amount of time|time(?! and place)|periods?|opportunity|response times?)'
    unless: 'PERIOD|agreed|acknowledge'
    why: sets no time limit
    ask:
      - In “{where}”, how many days or hours does “{it}” allow?
  - find:
      - 'unreasonabl[ye],? (?:be |\w+ed,? (?:or )?)?(?:withh[eo]ld|refused?|den[iy]\w*|delay\w*)'
      - 'withh[eo]ld (?:\S+ ){0,9}?unreasonably'
    only: 'consent|approv|accept|permission|agreement'
    why: does not say when a refusal is fair
    ask:
      - On what grounds may {consent} be refused, and within how many days must a request be answered?
  - find:
      - 'not unreasonably (?:reject|refuse|decline)'
    why: does not say when a refusal is fair
    ask:
      - In “{where}”, on what grounds is a refusal allowed?
  - find:
      - '(?<!otherwise )(?<!unless )(?:(?:to|shall|will) be (?:mutually |jointly )?(?:agreed|negotiated)|to be (?:mutually |jointly )?(?:determined|decided)(?! by)|mutually (?:agreed|agreeable|acceptable|approved)|(?:as|may) (?:be )?(?:mutually )?agreed? (?:upon )?(?:by|between) the parties)'
    unless: '\b(?:unless|except|otherwise|other \w+ as|terminat|amend|exten[ds]|renew)|fail\w* to agree|cannot agree|arbitrat|(?:it is|if) mutually|\bor as (?:mutually )?agreed|deemed|disputes?\b|\bplace\b|agreeable times|any other'
    why: leaves the point to a later agreement
    ask:
      - In “{where}”, by when must the parties agree, and what applies if they cannot?
  - find:
      - '(?:negotiated?|discuss|meet|confer|attempt|work together|agree(?! to))(?: \S+){0,4} (?P<it>in good faith)'
      - '(?P<it>in good faith),? (?:to )?(?:negotiate|discuss|agree)'
      - 'good.faith (?:negotiations?|discussions?|attempt)'
    unless: 'PERIOD|fail\w* to agree|cannot (?:\w+ )?agree|unable to'
    why: leaves the point to a later agreement
    ask:
      - In “{where}”, for how long must the parties keep trying, and what happens if they fail?
  - find:
      - '(?:ENOUGH|reasonable amounts? of)NOUN{0,3}? (?:insurance|coverage)'
      - 'insurance,?(?: \S+){0,30}? (?P<it>ENOUGH(?:ANDENOUGH)?(?: amounts?)?|reasonably necessary)(?= ?[.,]| (?:to|for|in|or) )'
    unless: '[$€£]|\*'
    why: names no cover
    ask:
      - What types of insurance, and what limits of cover, does “{it}” require?
  - find:
      - '(?:(?:normal|necessary|actual|documented)AND)?reasonable(?! LEGAL)(?:AND\w+)?(?: out.of.pocket)?NOUN{0,3}? COSTS(?! of (?:\w+ )?counsel)'
      - 'COSTS reasonably incurred'
      - 'reasonable travel(?:AND\w+){0,3}(?: COSTS)?'
    unless: '[$€£]|exceed|approv'
    why: sets no limit on cost
    ask:
      - Which items count as “{it}”, and up to what amount?
  - find:
      - '(?:then[- ](?:current|prevailing|standard|applicable)|prevailing|standard|customary|usual|normal|competitive)NOUN{0,2}? (?:rates?|prices?|pricing|fees?|charges|discounts?|margin)(?! pressure)'
    unless: '[$€£]|exhibit|schedule|appendix|attached'
    kind: reference
    why: points to figures that it does not give
    ask:
      - What figures does “{it}” stand for today, and in which list or source are they found?
  - find:
      - '(?:(?:reasonably )?(?:satisfactory|acceptable)(?:AND\w+)? to|to the (?:reasonable |sole )?satisfaction of) (?P<party>(?:the |such )?(?:other party|(?-i:[A-Z][\w.-]*\w(?: [A-Z][\w-]+)*)))'
      - 'to (?P<party>(?:the )?(?-i:[A-Z][\w.-]*\w(?: [A-Z][\w-]+)*))[''’]s? (?:reasonable |sole )?satisfaction'
    why: leaves the test to one side
    ask:
      - In “{where}”, by what criteria will {party} accept or reject?
  - find:
      - '(?:good |professional |prudent |competent |diligent |timely |efficient )(?:and )?workmanlike'
      - 'workmanlike'
      - '(?:professional|competent|diligent|efficient|first.class|satisfactory) manner'
      - '(?:generally \w+ |good |best |highest |prevailing |standard )?(?:industry|professional|(?<=good )commercial|(?<=good )business|(?<=sound )business) (?:standards?|practices?)'
      - '(?:works?|functions?|operates?) properly'
      - 'good working (?:order|condition)'
      - 'best practices?'
      - '(?<!the )high[- ](?:quality|standards?)'
      - 'highest (?:\w+ )?(?:quality|standards?)'
    why: names no standard to judge by
    ask:
      - In “{where}”, which written standard or service level is the test?
  - find:
      - '(?:(?:properly|suitably|appropriately|adequately|fully) )?(?:qualified|trained|suitable|competent|skilled|experienced)(?:AND\w+)?NOUN? (?:personnel|staff|employees|persons?|professionals?|technicians?|engineers?|representatives?|individuals?)'
    why: names no qualification
    ask:
      - What qualifications or experience must “{it}” have?
  - find:
      - '(?:may|right to) (?:\S+ ){0,8}?(?P<it>from time to time|at any time),? (?:\S+ ){0,3}?(?:change|modify|revise|amend|update|adjust|vary|increase)'
      - '(?:may|right to|right,[^,]+, to) (?:be |(?:\S+ ){1,5}?or )?(?:change|modif|revise|amend|update|adjust|vary|increase)\w* (?:\S+ ){0,16}?(?P<it>from time to time|at any time)'
      - '(?:polic(?:y|ies)|prices?|rates|standards|guidelines|procedures|rules|manual|specifications)\W+(?:\S+ ){0,8}?(?P<it>from time to time)'
    unless: 'PERIOD|without (?:prior )?notice|address|mutual|if agreed|signed|both parties|\b(?:act|code|statute|laws?|thereunder)\W+(?:\S+ ){0,6}from time to time'
    why: lets the terms change with no warning
    ask:
      - In “{where}”, how much notice of a change must be given, and may the other party refuse it?
  - find:
      - 'periodic(?:ally)?'
      - 'regularly(?! scheduled)'
      - 'on an? (?:regular|periodic|ongoing|frequent) basis'
      - 'at (?:regular|reasonable) intervals'
      - '(?<!its )regular (?:reports?|meetings?|updates?|reviews?)'
      - 'routinely'
      - 'frequently'
    unless: 'PERIOD|\b(?:dai|week|month|quarter|annual)ly|\bonce\b'
    why: does not say how often
    ask:
      - How often {must}?
      - In “{where}”, how often is this to happen?
  - find:
      - '(?:normal|regular|reasonable|usual|ordinary) (?:business|working|operating|office) hours'
      - '(?:at|for) (?:all |any )?reasonable times?'
    unless: '\d ?[ap]\.?m\b'
    why: names no hours
    ask:
      - Which days and hours, in which time zone, does “{it}” cover?
  - find:
      - '(?:^|(?:shall|will|must|to|and) )(?:\w+ly |also )?(?:\w+ and )?(?<!efforts to )(?<!effort to )(?P<it>assist|co-?operate)'
      - '(?:shall|will) (?P<it>support)'
      - 'reasonably co-?operates'
      - '(?:provide|give|render|furnish|offer)s?,? (?:\S+ ){0,4}?(?P<it>(?:(?:reasonable|technical|necessary|full|ongoing|marketing|sales) )*(?:assistance|co-?operation|support|training|consultation))(?! services| fee)'
    unless: 'PERIOD|\b(?:exhibit|schedule|appendix)\b|\binclud|as follows|following|\bno obligation|\bby:|efforts|reasonable steps|wish to|mediat|arbitrat|which it will'
    only: 'DUTY|provided|\bmay\b'
    why: does not say what kind, or how much
    ask:
      - Which tasks must {who} perform to {do}{cost}?
      - In “{where}”, which tasks and how many hours are owed{cost}?
  - find:
      - '(?:in (?:all|any) material respects?|(?:substantially|materially) (?:conform|compl[iy]|perform|in accordance)\w*)'
    only: 'DUTY|warrant|fail'
    why: sets no tolerance
    ask:
      - In “{where}”, how large a deviation is tolerated?
  - find:
      - '(?:material(?:ly)?(?: and)? adverse(?:ly)?|materially|substantially|significantly|unduly)(?! (?:the|in|as|similar|all|prevailing)\b)(?: [a-z]+)'
      - '(?:material|substantial|significant|excessive|major|minor) (?:change|increase|decrease|reduction|impact|effect|part(?! of \S+ (?:assets|property))|portion|loss|delay|amount|number|improvement|modification|error|defect|deviation|interruption|risk)s?'
    unless: 'acknowledg|recogni[sz]e|waive'
    why: sets no threshold
    ask:
      - What measurable threshold applies to “{named}”?
  - find:
      - '(?:offensive|objectionable|immoral|scandalous|politically sensitive|inappropriate)(?:AND\w+)?'
      - '(?:public )?disrepute'
      - 'moral turpitude'
      - 'detrimental(?:ly affect)?(?: to (?:the )?(?-i:[A-Z])\w+)?'
      - 'tarnish\w*'
      - '(?:harm|damage|injure|impair|disparage|adversely affect|reflect \w+ly (?:up)?on) (?:\S+ ){0,5}?(?:reputation|goodwill|image)'
    why: is a matter of opinion
    ask:
      - What conduct or content would fall under “{named}”, and who decides?
  - find:
      - '(?:adequate|sufficient|reasonable)(?:AND\w+)? (?:number|quantit\w+|amounts?|suppl\w+|stocks?|inventor\w+|resources|staff|personnel|capacity|facilities|forces|space)'
    unless: 'reasonable control|force majeure'
    why: sets no quantity
    ask:
      - What number or quantity counts as “{named}”?
  - find:
      - '(?:actively|diligently|vigorously|aggressively)(?:AND\w+ly)? (?:promot|market|pursu|sell|solicit|develop|prosecut|perform)\w*'
      - 'work diligently'
    why: does not say how much must be done
    ask:
      - Which activities or targets does “{named}” require?
  - find:
      - 'DISCRETION'
    unless: 'for any (?:or no )?reason|with or without|without cause|following criteria'
    only: '^(?!.*\b(?:if|in the event)\b).*\b(?:decline|reject|refuse|terminate|withh?old|suspend|remove|cancel|disapprove|cease|discontinue|deduct)\b'
    why: leaves the decision to one side
    ask:
      - On what grounds {may}?
  - find:
      - '(?:consent|approve|approval)\b[^;]{0,70}?\b(?P<it>DISCRETION)'
    why: leaves the decision to one side
    ask:
      - On what grounds may {consent} be refused, and within how many days must a request be answered?
  - find:
      - 'reasonably (?:believe|determine|consider|deem)[sd]?'
      - '(?:deem|consider|determine)(?:s|e?d)? (?:to be |it |is |are )?(?:reasonably )?(?:necessary|appropriate|fit|advisable|desirable|reasonable)(?:AND(?:desirable|advisable|appropriate|proper))?'
    unless: 'following criteria|\b(?:court|arbitrator|counsel|legend)s?\b|FURTHER'
    why: leaves the decision to one side
    ask:
      - In “{where}”, what criteria govern the decision, and can the other party contest it?
  - find:
      - '(?P<like>similar|comparable|competitive|competing)NOUN{0,2}? (?:products?|services?|business(?:es)?|goods|companies|customers|terms|platforms?|promotions?)'
      - '(?:products?|services?|business|goods|equipment|company|entity) (?:\S+ ){0,9}?(?P<it>(?P<like>(?:substantially )?(?:similar|competitive)) (?:to|with))'
    unless: 'nonexclusive|non-exclusive|nothing|\bfree to'
    only: '\b(?:(?:shall|will|may|agrees?) not|nor|neither|exclusiv|favou?rable|prohibit)'
    why: does not say how alike
    ask:
      - In “{where}”, which features or names decide what is “{like}”?
  - find:
      - '(?:informat|document|report|record|material|data|evidence|matters|actions|explanations)\w* (?:\S+ ){0,12}?(?P<it>reasonably (?:be )?(?:request\w*|requires?))'
    unless: 'assist|co-?operat|FURTHER|as many'
    why: does not say what may be asked
    ask:
      - In “{where}”, which items can be demanded, and which may be refused?
  - find:
      - 'approximately (?:(?:once|twice) \w+ )?[^ ,;]+(?: \(\S+\))?NOUN?'
    unless: 'estimat|anticipat'
    only: '\b(?:shall|will|must)\b'
    why: sets no range
    ask:
      - What are the least and the most that “{it}” allows?
  - find:
      - '(?:with|under|to|by|follow) (?:all |any )?(?:of )?(?P<it>(?:the )?(?:(?-i:[A-Z])[\w.-]+[''’]s?|our|its) (?:then[- ]current |standard |current |(?:generally )?applicable |internal )?(?:[\w-]+ ){0,3}?(?:polic(?:y|ies)|guidelines|procedures|standards|standard terms))'
    unless: '\b(?:exhibit|schedule|appendix|attached|http|www)|insurance polic'
    kind: reference
    why: points to a document that it does not identify
    ask:
      - Which document, in which version, sets out “{it}”?
  - find:
      - '(?<!paid )(?<!payable )(?<!due )(?:sufficiently )?in advance'
      - '(?:prior|advance) (?:written )?notice'
    unless: 'PERIOD|without (?:\w+ ){0,3}notice|address|\b(?:paid|pay|payable|waives?|approv\w+|consent|agreed?|authori[sz]\w+)\b'
    kind: missing
    why: sets no notice period
    ask:
      - In “{where}”, how many days' warning must be given?
  - find:
      - '(?:adequate|sufficient|suitable|satisfactory|appropriate|(?:commercially )?acceptable)(?: (?:and|or) \w+)?(?! (?:manner|agreement|assurance|detail))NOUN{1,2}'
    unless: 'acknowledg|represents|consideration|damages|FURTHER|DEFINES|efforts|registration|postage|insurance'
    only: 'DUTY'
    spare: true
    why: names no standard to judge by
    ask:
      - What requirements must “{named}” meet?
  - find:
      - 'unreasonably (?:interfere|disrupt|disturb|burden)'
      - 'interfere unreasonably'
    why: sets no threshold
    ask:
      - Which limits on hours, length or frequency apply, so as not to “{named}”?
  - find:
      - '(?:reasonabl[ey]|sufficient) detail(?:ed)?'
    why: does not say how much detail
    ask:
      - In “{where}”, which facts or figures must be given at the least?

  - find:
      - '(?:may|right to) (?:\w+ )?(?:terminate|cancel) (?:\S+ ){0,14}?(?P<it>(?:written )?notice)'
    unless: 'PERIOD|immediate|effective|forthwith|\bif\b|in the event|:$'
    spare: true
    kind: missing
    why: sets no notice period
    ask:
      - How many days after the notice does the termination take effect?
  - find:
      - '(?:shall|will|must|agrees to) (?:also )?(?P<it>pay|reimburse|refund|remit|notify|inform|submit|deliver|return|furnish|report|replace|repair|send)'
    unless: 'DATED|\b(?:all|own|any)(?: \w+){0,2} (?:taxes|costs)|:$|notices|[$€£]|due date|when due'
    spare: true
    kind: missing
    why: has no deadline
    ask:
      - By when {must}?
  - find:
      - '(?:subject to|submitted .{0,30}for|submit .{0,60}for) (?:\S+ ){0,4}?(?P<it>approval|acceptance)'
    unless: 'PERIOD'
    spare: true
    kind: missing
    why: has no time limit or criteria
    ask:
      - In “{where}”, within how many days, and on what criteria, must {it} be given or refused?
  - find:
      - '(?:all |any |obtain |secure )(?:of the )?(?P<it>(?:necessary|required|requisite)NOUN? (?:licen[sc]es|permits|approvals|consents|authori[sz]ations|registrations))'
    spare: true
    why: does not say which ones
    ask:
      - Which “{it}” must be held, and from which authorities?
  - find:
      - 'etc\b\.?'
      - 'and the like'
      - '(?:various|certain|necessary|relevant|pertinent) (?:information|services|products|materials|documents|data|equipment|tools|activities|repairs|reports|records|trade shows|meetings|support)'
      - '(?:such )?other (?:duties|services|tasks)'
    only: 'DUTY'
    unless: '^nothing|as defined|\bmeans?\b|\binclud|\blike\b|such as|e\.g\.'
    spare: true
    why: does not say which ones
    ask:
      - In “{where}”, exactly which items does “{it}” cover?
  - find:
      - '(?:shall|will),? (?P<it>(?:as|if|when|where) (?:necessary|needed|appropriate))'
      - '(?<!, )as (?:is |may be )?(?:reasonably )?(?:necessary|needed|appropriate|required)(?=[.,;])'
    only: 'DUTY'
    unless: 'FURTHER'
    spare: true
    why: does not say who decides what is needed
    ask:
      - In “{where}”, who decides when this applies, and by what test?
  - find:
      - '(?:if|where|whenever|when|to the (?:fullest )?extent) (?:reasonably |commercially )?(?:possible|practicable|practical|feasible|reasonable(?=,))'
    only: 'DUTY'
    spare: true
    why: does not say when the duty is excused
    ask:
      - In “{where}”, in which cases is the duty excused?
  - find:
      - '(?:substantially|reasonably|materially) (?:similar|the same|equivalent|consistent|comparable)'
    spare: true
    why: does not say how alike
    ask:
      - In “{where}”, which differences are allowed?
  - find:
      - '(?:commercially )?(?:a )?(?:reasonable|due) (?:(?:degree|standard|level) of )?(?:care|(?<!due )diligence)'
    spare: true
    why: names no standard to judge by
    ask:
      - Which safeguards, at the least, does “{it}” require?
  - find:
      - '(?:provide|supply|furnish|share|keep|maintain|devote|make available)s? (?:\S+ ){0,16}?(?P<it>(?:reasonably )?(?:necessary|needed)(?:AND(?:appropriate|desirable|advisable|proper))*)(?= (?:to|for|in) )'
    only: 'DUTY'
    unless: '\b(?:court|tribunal|proceeding|power|acknowledge)s?\b|FURTHER|DEFINES'
    spare: true
    why: does not say what is needed
    ask:
      - In “{where}”, which items are owed at the least, and who decides whether more is needed?
  - find:
      - 'DISCRETION'
    unless: 'PERIOD.{0,25}notice|\boption\b|obligat\w+ to do|not obligated'
    only: '\b(?:charg|chang|modif|adjust|increas|reduc|revis|offset|bonus|price|royalt|fees?\b|rates?\b|currenc|recall)'
    spare: true
    why: leaves the decision to one side
    ask:
      - Within what limits, and on what notice, {may}?
      - In “{where}”, what criteria or limits govern the decision?
  - find:
      - 'substantial(?:ly all| part)(?: of)? (?:\S+ ){0,4}?(?:assets|business|property|stock)'
    spare: true
    why: sets no threshold
    ask:
      - What percentage, by value, counts as “{it}”?
  - find:
      - '(?:beyond|outside) (?:\S+ ){1,4}?reasonable control'
      - 'reasonably beyond (?:\S+ ){1,3}?control'
      - '(?:other )?similar (?:events?|causes?|circumstances|occurrences)'
    unless: 'not be (?:regarded|deemed|considered)|suppliers|subcontractor'
    spare: true
    why: does not say which events
    ask:
      - Which unlisted events count as “{it}”, and is a supplier's or subcontractor's failure one of them?
  - find:
      - '(?:ordinary|normal) course(?: of (?:\w+ )?business)?'
      - '(?<!than )(?:customary|usual|normal)NOUN{1,2}'
      - '\w+ customarily \w+ed'
    only: 'DUTY|warrant'
    unless: 'insolven|bankrupt|receiver|courier'
    spare: true
    why: relies on a practice that it does not describe
    ask:
      - What counts as “{named}”, and whose practice is the benchmark?
  - find:
      - '(?:as|that|which) (?:\S+ ){0,5}?(?P<it>reasonably (?:be )?(?:request|requir|specif|direct|establish)\w*+)(?! to )'
    unless: 'FURTHER|as many|such form'
    spare: true
    why: does not say what may be asked
    ask:
      - In “{where}”, what can be demanded, and on what grounds may a demand be refused?
  - find:
      - 'material(?= (?:\w+ )?(?:way|information|fact|liabilit|expense|action|contract|agreement))\w*'
    spare: true
    why: sets no threshold
    ask:
      - What measurable threshold applies to “{named}”?
  - find:
      - 'prominent(?:ly)?'
    spare: true
    why: sets no threshold
    ask:
      - In “{where}”, what size and position count as prominent?
  - find:
      - 'timely'
      - 'prompt(?= \w)(?! (?:the|an?|any|or)\b)'
    spare: true
    why: sets no time limit
    ask:
      - In “{where}”, what is the deadline in days?
  - find:
      - 'from time to time'
    unless: 'address|amended|in effect'
    spare: true
    why: does not say how often
    ask:
      - How often {must}?
  - find:
      - '(?:may|right (?:from time to time )?to) (?:\w+ )?(?P<it>inspect|audit|examine)'
    unless: 'PERIOD|\bonce\b|annual'
    spare: true
    kind: missing
    why: has no limit on how often, and no notice period
    ask:
      - How often, and on how many days' notice, {may}?
  - find:
      - 'as many (?:\S+ ){1,20}?(?P<it>reasonably (?:request|require))'
    spare: true
    why: sets no quantity
    ask:
      - Up to what number is a request reasonable, under the wording “{it}”?

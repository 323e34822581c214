# Wording that speaks for or against a clause type. The scorer learns what each cue is worth, so a change here needs a
# refit. A cue is a regular expression on a sentence and its lead-in, in lower case; " .. " is a gap of up to 150
# characters. The strongest cue comes first.
Expiration Date:
  for:
    - (term of this \w+|(this|the) (agreement|contract|lease)|initial term|"term") .. (expir|terminate on|end on|ending|until|through|for (a|an) (initial )?(period|term)|(year|month)s? (from|after)|perpetu)
Renewal Term:
  for:
    - automatic\w* .. (renew|extend)|(renew|extend)\w* automatic|successive .. (term|period|year)|(year|month).to.(year|month)
    - (renew|extend)\w* .. (additional|further|another) .. (year|month|term|period)
Notice Period To Terminate Renewal:
  for:
    - (renew|extend|extension|continue).{0,300}(day|month)s.{0,60}(prior to|before|in advance of) .. (expir|end of|renewal|anniversary)
    - non-?renewal|not to (renew|extend)|unless .. noti
Governing Law:
  for:
    - (governed|construed|interpreted) .. laws?\b|laws? .. (govern|appl(y|ies) to this)
Most Favored Nation:
  for:
    - most.favou?r|\bmfn\b|(less|more|as) favou?rabl\w+ .. (other|third|any)|(other|third).{0,100}more favou?rabl
    - (lower|lowest|better|best|higher|less than|no greater) .{0,30}(price|rate|fee|term|royalt) .. (other|third)|(other|third) .. (lower|better) (\w+ )?(price|rate|fee|terms)
Non-Compete:
  for:
    - \b(not|neither|refrain|nor|no)\b .. (engag|sell|market|develop|manufactur|distribut|promot|\bown\b|operat|carry on|interest|participat|offer|provid|represent).{0,250}\bcompet(e|es|ing|itive|ition|itor)
    - non-?compet|not (to )?(directly or indirectly,? )?compete|(same|similar) .{0,30}(business|product|service)
    - (shall|will|agrees?|may) not .. (outside|within|in) (of )?the (\w+ )?(territory|field|area)|not,? .{0,60}directly or indirectly
  against:
    - nothing .. (prevent|restrict|prohibit|limit|preclude)|\bfree to\b|competent|unfair competition|" means
Exclusivity:
  for:
    - (grant|appoint|shall be|will be|shall have|will have|designat|\bas (its|the|an)\b).{0,150}(?<!non-)(?<!non )(?<!non- )\bexclusive\b.{0,80}(licen[sc]e|right to (use|sell|market|distribut|promot|manufactur)|distribut|supplier|provider|agent|reseller|sponsor|partner|basis)
    - exclusivity|exclusively (from|with|to|through|for|by)|all .{0,30}requirements (of|for)|(sole|only) (\w+ )?(supplier|distributor|provider|source)
    - (shall|will|agrees?|may) not .. (grant|appoint|licen[sc]e|sell|supply|purchase|enter into|endorse|authori[sz]e|permit) .. (any other|third.part|another|competit)
  against:
    - non-? ?exclusive
    - exclusive (\w+ )?(remed|jurisdiction|property|owner|venue|warrant|liabilit|control|of\b)|" means
No-Solicit Of Customers:
  for:
    - (solicit|divert|entice|induce|take away|interfere|circumvent) .. (customer|client|supplier|business of|account|subscriber|user|merchant)
    - \b(not|neither|nor)\b .. (solicit|divert|entice)
Competitive Restriction Exception:
  for:
    - (notwithstanding|nothing|not apply|not (be )?(prohibit|prevent|restrict|preclud)|except|provided,? however).{0,300}(\bcompet(e|ing|it)|exclusiv(ity|e right)|solicit)|(\bcompet(e|ing|it)|exclusiv).{0,300}(provided,? however|not apply|except)
    - (foregoing|this section|restriction) .. not .{0,20}(apply|prohibit|prevent|restrict|preclud)|(less|more) than .{0,40}(%|percent) .. (stock|securities|shares)
No-Solicit Of Employees:
  for:
    - (solicit|hire|recruit|entice|induce|\bemploy\b) .. (employee|personnel|staff|employed|employment)
Non-Disparagement:
  for:
    - disparag|derogatory|denigrat|disrepute|\bdefame|criticiz
    - (not|refrain|nor) .. (harm|injur|tarnish|impair|detrimental|damag|reflect|prejudic|adverse) .. (reputation|goodwill|image|good name)
Termination For Convenience:
  for:
    - (terminat|cancel).{0,200}(without cause|for convenience|its convenience|any reason|no reason|without (any |giving (a |any ))?reason|at will)|(without cause|for convenience|any reason) .. (may|right to) .{0,20}terminat
    - (may|right to|entitled to|can) .{0,60}(terminat|cancel) .. (any ?time|sole discretion)|any ?time .. (may|right to) .{0,20}terminat
    - (terminat|cancel) .. (day|month|week|year)s?\W.{0,40}notice
  against:
    - breach|default|\bfail|insolven|bankrupt|force majeure|(with|for) cause|\bcure
    - \bif\b|in the event|in case|(end|expiration) of (the|its|any)|mutual|(upon|after|following) (the |any )?(expiration or )?termination|may not
Rofr/Rofo/Rofn:
  for:
    - first (right|refusal|offer|negotiation|option|opportunity)|right of first|\brof[ron]\b|pre-?emptive
    - (option|right) to (purchase|acquire|negotiate|match)|before (offering|entering|granting)
Change Of Control:
  for:
    - (terminat|consent|noti[fc]|approv|deemed).{0,300}change.{1,25}(control|ownership)|change.{1,25}(control|ownership).{0,300}(terminat|consent|noti[fc]|approv|deemed)
    - (terminat|noti[fc]).{0,300}(\bmerge|acquired by|controlling interest|voting (stock|securities|power|shares)|substantially all)|(\bmerge|acquired by|controlling interest|substantially all).{0,300}(terminat|noti[fc]|competitor)
    - (\bmerge|sale of|transfer of) .. (deemed|considered|constitute) .{0,30}(assignment|transfer)|\b(not|neither)\b .. (by|including) .{0,40}(merger|operation of law)
  against:
    - without (\S+ ){0,6}consent .. (merger|substantially all|successor)|may (\w+ )?assign .. without|no .{0,20}consent
    - '" (shall )?means?|bankrupt|receiver|creditors'
Anti-Assignment:
  for:
    - (assign|transfer).{0,250}(consent|approval)|(consent|approval) .. assign|not .{0,20}assign|assign .. void
Revenue/Profit Sharing:
  for:
    - (%|percent|share|\*\]) .{0,40}(of|on) .{0,40}(revenue|profit|net sales|gross sales|receipts|proceeds|income|margin)
    - royalt|(revenue|profit)s? .{0,30}(shar|split|divid)|per unit
Price Restrictions:
  for:
    - (increas|adjust|rais).{0,100}(not|no) .{0,20}(exceed|more than|greater than)|(not|no) .{0,40}(increas|rais).{0,80}(price|fee|rate)|(price|fee|rate)s? .{0,60}not .{0,20}(increas|rais)
    - (price|fee|rate)s? .{0,60}(remain|be) (fixed|firm|the same|unchanged)|once (per|a|each|every|in)
Minimum Commitment:
  for:
    - minimum .{0,30}(purchas|order|quantit|volume|royalt|commit|sales|amount|number|payment|requirement|guarantee)|take.or.pay|shortfall|quota\b
    - (purchase|order|deliver|sell|spend|provide|guarantee) .{0,60}(at least|(no|not) (less|fewer) than|a minimum)
  against:
    - insurance|notice
Volume Restriction:
  for:
    - (exceed|in excess of|more than|maximum of|up to|limited to) .{0,50}(hours|users|units|copies|appearance|sessions|calls|pages|impressions|quantit|volume|[gm]b\b|capacity|forecast)
    - (exceed|excess|additional) .. (additional|extra) (fee|charge|cost|compensation)|maximum (number|quantity|volume)
Ip Ownership Assignment:
  for:
    - (hereby|shall|agrees? to|will) .{0,30}assigns? .. (right,? title|intellectual|invention|patent|copyright)|works?.(made.)?for.hire
    - (shall|will) (be|become|vest|belong) .{0,40}(property|owned)
Joint Ip Ownership:
  for:
    - joint(ly)?.own|own\w* jointly|co-own|joint property|undivided .{0,30}interest
License Grant:
  for:
    - grant.{0,250}(licen[sc]e|right to use)
Non-Transferable License:
  for:
    - non-? ?(transfer|assign|sub-?licen)|(not|without|no) .{0,30}sub-?licen|licen[sc]e .. (personal|not .{0,20}(transfer|assign))
Affiliate License-Licensor:
  for:
    - (affiliates?|subsidiar\w+|group)\W{1,3}(\w+\W+){0,4}(hereby )?(to )?grants?\b|behalf of itself and .. grant
    - (owned|controlled) by .{0,40}affiliates
Affiliate License-Licensee:
  for:
    - grants? (to )?.{0,60}(affiliate|subsidiar).{0,200}licen[sc]e
    - sub-?licen\w+ .{0,80}(affiliate|subsidiar)
Unlimited/All-You-Can-Eat-License:
  for:
    - unlimited .{0,40}(number|use|right|licen|cop|access|quantit|user|call)|enterprise.{0,8}licen
    - unlimited|unrestricted
  against:
    - liabilit
Irrevocable Or Perpetual License:
  for:
    - (irrevocabl|perpetu) .. (licen[sc]e|right)|licen[sc]e .. (irrevocabl|perpetu)
Source Code Escrow:
  for:
    - escrow.{0,300}(source|code|software|design)|source.{0,300}(escrow|deposit)|deposit .. source
    - escrow|source code
Post-Termination Services:
  for:
    - (upon|after|following|event of|on) .{0,30}(terminat|expir).{0,300}(transition|continue to|wind|sell.off|inventory|repurchase|transfer|assist|assign|for a period)
  against:
    - confidential information|surviv|accrued
Audit Rights:
  for:
    - (audit|inspect|examin) .. (books|records|facilit|premises)|(books|records) .. (audit|inspect|examin)
Uncapped Liability:
  for:
    - (except|other than|excluding|save|unless|not apply|nothing|not (limit|exclude))\b.{0,250}(gross(ly)? negligen|wil+ful|fraud|indemni|confidential|death|personal injury|intentional|infring)
    - ^\W*(except|other than|save|excluding|subject to).{0,350}(liable|liability)|(limitation|exclusion|foregoing)s? .. not (apply|limit)|nothing .. (limit|exclu|restrict) .. liabilit|unlimited liabilit|liabilit\w+ .{0,40}unlimited
    - (consequential|punitive|exceed).{0,500}(except|unless|provided,? (however|that)|other than|excluding)
  against:
    - ^(?!.*(except|other than|exclu|save|unless|not apply|nothing|provided|not limit\b|subject to|unlimited))
Cap On Liability:
  for:
    - (liability|liable) .. (exceed|limited to|consequential|indirect|punitive)
    - (sole|exclusive) remed|(action|claim) .. (brought|commenced) .. (year|month)
Liquidated Damages:
  for:
    - (pay|as|entitled to|constitute|recover)\b .{0,100}liquidated damage|liquidated damages? .{0,60}(of|equal|amount)|(termination|cancellation|exit|break.?up|buy.?out) (fee|charge|payment|penalty)|not (as )?a penalty|pre-?estimate
    - penalty (of|equal|for|in the amount)|pay .{0,40}penalty|forfeit|(for each|per) day .. (delay|late|fail)
    - (terminat|breach|fail|cancel).{0,250}\bpay\b .. (equal to|\$|%|sum of|remaining)
  against:
    - interest|late (fee|payment|charge)|without .{0,30}penalty|(no|not) .{0,40}(liab|termination fee)
Warranty Duration:
  for:
    - warrant.{0,250}(day|month|year)s?\b|warranty period|(day|month|year)s?\b .. warrant
    - (defect|conform) .. within .{0,30}(day|month)|within .{0,30}(day|month) .. (defect|conform)
Insurance:
  for:
    - (maintain|carry|obtain|procure|keep) .. insurance|additional insured
Covenant Not To Sue:
  for:
    - \b(not|never|neither|nor)\b .. (contest|challeng|attack|disput|oppos|impair) .. (validity|ownership|title|right|mark|patent)|not to sue|not .. institut\w+ .. (against|proceeding)
Third Party Beneficiary:
  for:
    - (is|are|be|as) (\w+ ){0,4}third.?.party.beneficiar|may enforce|entitled to enforce
    - except .. (third.party|beneficiar)|(third.party|beneficiar) .. except
  against:
    - ^(?!.*(except|other than)).*\b(no|not|nothing|none)\b

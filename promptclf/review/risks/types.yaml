# CUAD's clause types, in a report's order. The fields are those of `ClauseType` in catalogue.py.
Uncapped Liability:
  risk: true
  reason: Some liability falls outside the contract's limits, so the exposure has no ceiling. Check whose, and for what.
  doubt:
    statement: There is an exception to the limit on liability.
    level: 3.2
    question: Does the clause make an exception to a limit on liability?
Non-Compete:
  risk: true
  reason: It keeps a party out of a business, field or territory, and may bind its affiliates or a future buyer.
  doubt:
    statement: A party must not compete.
    level: -3.0
    question: Does the clause forbid a party to compete?
Exclusivity:
  risk: true
  reason: It stops a party from dealing with others, even if the other side performs poorly or a better offer comes.
  denial: '(?:nothing|not) .. (?:grant|give|confer|create) .. (?<!non-)\bexclusiv|no exclusiv|(?:is|are) not exclusive'
  doubt:
    statement: A party has exclusive rights.
    level: -1.7
    question: Does the clause give a party exclusive rights, or forbid dealing with others?
Change Of Control:
  risk: true
  reason: A merger or a sale of the business may need consent or notice, or may let the other side end the contract.
  denial: 'no change (?:of|in) control .. require|change (?:of|in) control .. not require'
  doubt:
    statement: A merger or change of control needs consent or notice, or allows termination.
    level: -4.8
    question: Does a merger or change of control need consent or notice, or allow termination?
Termination For Convenience:
  risk: true
  reason: A party can leave without cause, so the other cannot count on the full term to recover its costs.
  denial: '(?:neither party (?:may|shall|can)|(?:may|shall|can) ?not|no right to|not have the right to) (?:be )?terminat'
  doubt:
    statement: A party can terminate the agreement without a reason.
    level: -4.2
    question: Can a party terminate the agreement without cause?
Liquidated Damages:
  risk: true
  reason: A set sum falls due on breach or termination, whatever the real loss. An excessive one may be unenforceable.
  denial: 'no (?:liquidated|(?:early )?termination (?:fee|charge))|not be (?:required|obli\w+|liable) (?:to pay|for) any'
  doubt:
    statement: A party must pay a fee or penalty for breach or termination.
    level: -2.4
    question: Must a party pay a set sum for a breach or on termination?
Most Favored Nation:
  risk: true
  reason: Better terms given to anyone else must be matched here, which limits pricing and is easy to breach unawares.
Minimum Commitment:
  risk: true
  reason: A party must buy, deliver or pay a minimum, whatever its real need. Check what follows from a shortfall.
  denial: 'no minimum|(?:not (?:be )?(?:obli|requir|commit)|no (?:obligation|commitment)) .. any minimum'
Ip Ownership Assignment:
  risk: true
  reason: Intellectual property passes to the other side. Check that it leaves out what a party already owned.
Joint Ip Ownership:
  risk: true
  reason: A joint owner may be free to exploit the property alone, or able to block a license, a sale or a lawsuit.
Irrevocable Or Perpetual License:
  risk: true
  reason: The license cannot be taken back or has no end, so it may outlast the contract and a breach of it.
  denial: '^(?!.*(?:irrevoc|(?<!non-)perpet)).*non-perpetual'
Rofr/Rofo/Rofn:
  risk: true
  reason: A deal must be offered to the other side first, which slows a sale and can deter other bidders.
  denial: '(?:no|not have (?:a|any|the)) rights? of first'
No-Solicit Of Customers:
  risk: true
  reason: A party may not approach the other's customers, which may cover some that it would have won anyway.
No-Solicit Of Employees:
  risk: true
  reason: It restricts recruiting. Check how long it lasts, and whether answers to general advertisements are exempt.
Price Restrictions:
  risk: true
  reason: Prices cannot move freely, so a party may have to absorb changes in its costs.
Covenant Not To Sue:
  risk: true
  reason: A party gives up the right to bring a claim or to challenge the other's rights.
Cap On Liability:
  reason: It limits what can be recovered, in amount, kind or time. Check that it is mutual and fits the likely loss.
  sign: '(?:not|\w+n.t|never|no event|neither) .. liable for .. (?:indirect\b|consequential|profits)|liability .. (?:(?:shall|will) not exceed|(?:is|be) limited to)'
  expected: [License Grant, Warranty Duration, Minimum Commitment, Revenue/Profit Sharing]
Anti-Assignment:
  reason: The contract cannot be passed on freely, which matters in a sale of assets or a reorganization.
  sign: '(?:not|\w+n.t|neither party (?:may|shall)) (?:assign|transfer)\b .. (?:this (?:agreement|contract|lease)|these terms)'
  expected: true
Competitive Restriction Exception:
  reason: It narrows a non-compete, an exclusivity or a no-solicit, so read the two together.
Non-Disparagement:
  reason: It limits what a party may say or do about the other's reputation, perhaps after the contract ends.
Revenue/Profit Sharing:
  reason: Payments depend on sales or profit. Check how those are defined, and what may be deducted.
Volume Restriction:
  reason: Going above a threshold costs more or needs consent.
Audit Rights:
  reason: A party may inspect the other's books or sites. Check the notice, the frequency and who pays.
  expected: [Revenue/Profit Sharing]
Insurance:
  reason: A party must keep insurance. Check that its policies meet the kinds and amounts.
Warranty Duration:
  reason: It sets how long defects are covered, or how soon they must be reported.
Post-Termination Services:
  reason: Some duties go on after the contract ends, and may have a cost.
License Grant:
  reason: It sets what may be used, where and for what. Any other use may infringe.
Non-Transferable License:
  reason: The license cannot pass freely to a buyer, an affiliate or a subcontractor.
Affiliate License-Licensor:
  reason: The license takes in the rights of the licensor's affiliates, perhaps those of a future parent too.
Affiliate License-Licensee:
  reason: The licensee's affiliates may use the license, so its reach grows with the group.
Unlimited/All-You-Can-Eat-License:
  reason: Use has no limit, so the price may not grow with it.
Source Code Escrow:
  reason: Source code is held for release to the other side. Check the events that release it.
Third Party Beneficiary:
  reason: Someone who is not a party may enforce the contract.
Governing Law:
  reason: This law decides how the contract is read and which of its terms can be enforced.
  sign: 'governed by .. \blaws?\b|laws? (?:shall |will )?governs? (?:this|these)'
  expected: true
Expiration Date:
  reason: It sets how long the contract runs.
  sign: '(?:this (?:agreement|contract|lease)|these terms|subscription) .. (?:until terminated|(?:ends|expires?) on|renews)'
  expected: true
Renewal Term:
  reason: The contract can go on after its first term, by itself or at a party's choice.
Notice Period To Terminate Renewal:
  reason: A party that misses this notice may be bound for another term.
Effective Date:
  reason: Rights and duties begin then, and other periods often count from it.
Agreement Date:
  reason: The date on which the contract was made.
Parties:
  reason: It says who is bound. Check each legal name.
Document Name:
  reason: The contract's title.

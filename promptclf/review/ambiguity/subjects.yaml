# Model-written questions that a clause of each of the risks check's types answers, whatever its details.
Agreement Date:
  - On what date was the contract made?
  - When was the Agreement signed or dated?
  - What is the date of this Agreement?
Effective Date:
  - When does the Agreement take effect?
  - What is the start date of the contract?
  - From what day are the parties bound?
  - When does the term begin?
Expiration Date:
  - What is the duration of the initial term?
  - On what date will the contract expire?
  - For how many months or years does the contract run?
  - Until when does the Agreement continue in force?
  - What is the end date of the Agreement?
  - How long is the term?
  - For what period does the Agreement stay in effect?
  - When will the parties' arrangement come to an end?
  - How long will the contract last?
Renewal Term:
  - What is the length of a renewal term?
  - Does the contract renew after the initial term, and for how long?
  - By how many months or years can the term be extended?
  - How long does an extension of the Agreement last?
  - For how long does the contract roll over?
  - What further terms follow the first one?
  - On renewal, how much longer does the Agreement run?
Notice Period To Terminate Renewal:
  - How many days before the term ends must a party say that it will not renew?
  - What is the deadline for stopping an automatic renewal?
  - What notice period applies to non-renewal?
  - How far in advance must a party opt out of the next term?
  - When must a party give notice if it does not want an extension?
  - How much warning is needed to keep the contract from renewing?
Governing Law:
  - What is the applicable law of the contract?
  - Which jurisdiction's laws apply to the Agreement?
  - What legal system is used to interpret the contract?
  - Which state's or country's law is the governing law?
  - Under what law are disputes decided?
Most Favored Nation:
  - What happens if another customer gets better prices or terms?
  - Must the terms be as good as those offered to others?
  - Who is promised the best price?
Non-Compete:
  - What competing activities are prohibited?
  - How is a party restricted from competing?
  - Which businesses may a party not engage in?
  - What is the scope of the non-compete?
Exclusivity:
  - Which rights are exclusive?
  - What exclusivity is granted?
  - Must a party deal only with the other?
  - Who is the sole supplier, distributor or licensee?
No-Solicit Of Customers:
  - What restrictions apply to approaching the other party's customers?
  - Which clients may not be solicited?
  - May a party try to win the other's customers?
No-Solicit Of Employees:
  - May a party recruit the other party's staff?
  - What is the period of the ban on hiring the other party's personnel?
  - Whose employees may not be solicited?
  - What restrictions apply to poaching workers?
  - How long does the no-hire covenant last?
  - When is a party barred from offering jobs to the other's people?
Non-Disparagement:
  - What statements about the other party are forbidden?
  - May a party criticise the other in public?
  - What must a party not do to the other's reputation?
Termination For Convenience:
  - How many days' notice ends the contract for any reason?
  - Who may cancel the Agreement when there has been no breach?
  - What must a party do to end the contract at will?
  - What is the notice period for termination without cause?
  - Can a party walk away without giving a reason, and on what notice?
  - How does a party terminate at its convenience?
  - How far ahead must a no-fault termination be announced?
Rofr/Rofo/Rofn:
  - Who has a right of first refusal or first offer?
  - What must be offered to a party first?
  - How does the right of first negotiation work?
Change Of Control:
  - What happens on a merger or change of control?
  - What follows if a party is acquired?
  - What rights arise if a party's ownership changes?
Anti-Assignment:
  - Whose approval is needed to transfer the contract to a third party?
  - Under what conditions may a party assign its rights?
  - Can the contract be assigned?
  - Must the other party consent to an assignment of the Agreement?
  - Which conditions are required for assigning the Agreement?
  - What must a party obtain before an assignment?
  - What restrictions apply to transferring rights and duties?
  - Does an assignment need the other side's permission?
Revenue/Profit Sharing:
  - What share of revenue or profit must be paid?
  - How are royalties calculated?
  - What percentage of sales goes to the other party?
  - How is the income split between the parties?
Price Restrictions:
  - By how much may prices be raised?
  - What limits apply to a change in price?
Minimum Commitment:
  - What is the least quantity that must be ordered or delivered?
  - How much must a party buy or supply at a minimum?
  - What minimum target must be reached?
  - What is the smallest amount that a party has committed to?
  - What volume, spend or level is guaranteed?
  - What are the minimum requirements, in units or money?
  - Which quota must a party meet?
Volume Restriction:
  - What is the most that may be used or requested?
  - What cap applies to quantity, hours or usage?
  - Above what volume do extra charges or limits apply?
Ip Ownership Assignment:
  - Who owns the work that is created?
  - Which intellectual property is transferred?
  - To whom do new inventions belong?
Joint Ip Ownership:
  - What will the parties own jointly?
  - Who owns what the parties develop together?
License Grant:
  - What licence is granted?
  - For what purposes may the licensed material be used?
  - What is the scope of the license?
  - What rights of use does a party get?
Non-Transferable License:
  - Can the licence be transferred or sublicensed?
  - May the licensee pass its license on to someone else?
Irrevocable Or Perpetual License:
  - Which licence is perpetual or irrevocable?
  - Which license lasts for ever?
Source Code Escrow:
  - When is the source code released from escrow?
  - What must be deposited with the escrow agent?
Post-Termination Services:
  - What must a party do after termination?
  - Which duties arise when the contract ends?
  - What transition or wind-down is required?
Audit Rights:
  - Which books or premises may be examined?
  - When and how can an audit be carried out?
  - What inspection rights does a party have?
  - Who is entitled to check the other's accounts?
  - What is the scope of an audit?
  - Which party can review the records or visit the facilities?
Uncapped Liability:
  - Which claims fall outside the limitation of liability?
  - For what is liability unlimited?
  - What are the exceptions to the liability cap?
Cap On Liability:
  - What is the most that a party can be liable for?
  - What kinds of loss cannot be recovered?
  - How is liability for breach limited?
  - What is the cap on damages?
  - Which types of damages are excluded?
  - For what losses does a party bear no responsibility?
  - How far does each side's liability go?
Liquidated Damages:
  - What fixed sum is payable on breach or early termination?
  - What penalty must be paid?
  - How much are the liquidated damages or the termination fee?
Warranty Duration:
  - Within how many days must a defective product be reported or rejected?
  - When does the warranty expire?
  - What is the duration of the guarantee against defects?
  - For how many months are the goods or services warranted?
  - How long does the warranty last?
  - During what period can a claim be made for faults?
Insurance:
  - Which insurance policies must a party carry?
  - How much insurance cover is needed?
  - What are the insurance requirements?
  - Against which risks, and for what sums, must a party be insured?
  - What kind of coverage has to be kept in place?
Covenant Not To Sue:
  - What may a party not contest or challenge?
  - Which claims does a party promise not to bring?
Third Party Beneficiary:
  - Which third parties can enforce the Agreement?
  - Who else benefits from the contract?

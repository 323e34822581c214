# The kinds that the obligations check gives. Those after "Marketing" are from obligation_kind.yaml.
name: commercial_obligation
question: What is this duty, right or restriction in a commercial contract about?
labels:
  Payment: fees, prices, rent, costs, taxes, invoices and refunds
  Performance: supplying, ordering, accepting or supporting the goods, services or work
  Notice and reporting: telling the other side something, or sending it reports
  Records and audit: keeping books and records, and inspecting them
  Confidentiality: keeping information secret, and the limits on using or disclosing it
  Intellectual property: owning, licensing, using and protecting patents, marks, software and content
  Exclusivity and competition: exclusive dealing, territories, competing, soliciting and first refusal
  Warranty: promises about quality or fact, their remedies, and disclaimers of them
  Indemnity: defending the other side against claims, and making good its losses
  Liability: limits and exclusions of liability, and excuses such as force majeure
  Insurance: carrying insurance and proving it
  Term and termination: renewing, suspending or ending the contract, and what follows
  Assignment: assigning, subletting or subcontracting
  Compliance: obeying laws, and holding permits and regulatory approvals
  Premises: using, repairing, altering, entering and giving back land or buildings
  Marketing: advertising, promotion and publicity
  Legal process: disputes, claims, remedies and other legal steps
  Information security: protecting systems and information from attack or loss
  Data privacy: the handling of personal data
  Screening and onboarding: background checks and induction of staff
  Personnel allocation: assigning, keeping and replacing staff
  Client HR policy: staff follow the client's workplace rules
  HR laws: compliance with employment and labour law
  Improvement and innovation: making the services better or cheaper over time
  Export laws: compliance with export controls and sanctions
  Standards: conformity with industry standards and certifications
  Other: none of these

# Seventeen points to check in a non-disclosure agreement: those of ContractNLI (Koreeda and Manning 2021), reworded.
# Copy this file to make your own. Change `expect` freely. A statement keeps its trained model only if its words stay.
Marking:
  statement: Information is protected only if the discloser identifies it as confidential.
  expect: [Contradiction, Not mentioned]
Technical information only:
  statement: The protected information is limited to technical information.
  expect: [Contradiction, Not mentioned]
Oral disclosures: Information that is disclosed orally can be protected.
Purpose: The recipient may use the confidential information only for the agreed purpose.
Employees: The recipient may pass confidential information to some of its employees.
Advisers: The recipient may pass confidential information to some outsiders, such as advisers, consultants or agents.
Compelled disclosure: The recipient must tell the discloser if the law or a court requires a disclosure.
Secrecy of the agreement: The recipient must keep secret that the agreement was made or negotiated.
Copies: The recipient is allowed to make some copies of the confidential information.
Reverse engineering: The recipient must not reverse engineer anything that contains confidential information.
Independent development: The recipient is free to develop similar information on its own.
Other sources: The recipient is free to obtain similar information from a third party.
No licence: The agreement gives the recipient no licence or other rights in the confidential information.
No solicitation: The recipient must not solicit the discloser's staff or other representatives.
Return or destruction: The recipient must return or destroy confidential information when the agreement ends.
Retention: The recipient may keep some confidential information after returning or destroying the rest.
Survival: Some obligations continue after the agreement ends.

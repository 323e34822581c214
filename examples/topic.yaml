question: What is this clause about?
labels:
  Assignment: whether a party may transfer the agreement or its rights to another
  Audit: a party may inspect the other's books, records or premises
  Insurance: a party must keep insurance cover

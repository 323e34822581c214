import pytest

from promptclf import Index

CONTRACTS = {
    "sales/msa.txt": (
        "MASTER AGREEMENT\n\n1. Fees. Invoices are payable in thirty days.\n\n"
        "2. Liability. Neither party's total liability shall exceed the fees paid.\n\n"
        "3. Governing Law. The laws of Texas govern this Agreement.\n"
    ),
    "supply/msa.txt": "1. Goods. The XJ-900 pumps ship in crates.\n\n2. Insurance. Supplier shall insure the pumps.\n",
    "lease.md": "# Lease\n\n## Rent\n\nRent is due **monthly**.\n\n## Pets\n\nNo quokka may be kept on the premises.\n",
}


@pytest.fixture
def contracts(tmp_path):
    for name, text in CONTRACTS.items():
        (tmp_path / "contracts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "contracts" / name).write_text(text)
    return tmp_path / "contracts"


@pytest.fixture
def index(contracts, tmp_path):
    built = Index(tmp_path / "index")
    built.update(contracts)
    return built

from promptclf import bench

ROWS = [
    ("[tenant] Tenant shall pay Landlord the rent .", [1, 0, 0, 0, 0, 0, 0]),
    ("[landlord] Tenant shall pay Landlord the rent .", [0, 1, 0, 0, 0, 0, 0]),
    ("[landlord] Tenant shall obey Landlord 's rules .", [0, 0, 0, 0, 0, 0, 1]),
    ("[tenant] Landlord may enter , and Lessee shall not object .", [0, 0, 1, 0, 0, 0, 0]),
    ("[landlord] Landlord may enter , and Lessee shall not object .", [0, 0, 0, 1, 0, 0, 0]),
    ("[tenant] Neither party shall be liable for delay .", [0, 0, 0, 0, 1, 0, 0]),
    ("[tenant] Tenant waives any set - off .", [0, 0, 0, 0, 0, 1, 0]),
]


def test_each_row_gets_its_own_partys_labels(data):
    for file, split in (("train_eval", "train"), ("test", "test")):
        rows = [
            [f"data/{split}.htm-{n}", text.replace(" .", f" in {split} ."), str(flags), split]
            for n, (text, flags) in enumerate(ROWS)
        ]
        data.write(f"lexdemod/{file}_annotated_data.csv", data.table(["cid", "text", "label", "split"], *rows))
    results = bench({"data": "lexdemod", "systems": {"obligations": {"check": "obligations", "model": None}}})
    assert results["obligations"].estimates["macro_f1"].value == 1

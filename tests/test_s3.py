"""Datasets in a real MinIO. The contract of a store is in src/store/store_test.cpp."""


def test_a_dataset_is_packed_into_a_bucket_and_read_back(cli, source, bucket, proxy):
    proxy.fail = proxy.cut = 0.2
    uri = f"{bucket.uri}/my data/é+1"
    assert cli.json("data", "pack", source, uri)["uri"].startswith(uri)
    assert cli.json("data", "show", uri)["samples"] == 50
    assert all(key.startswith("my data/é+1/") for key in bucket.sizes())

"""A small pipeline's events, sent by the real client. It takes its URL, token and compression from the environment."""

from datetime import datetime, timezone

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import InputDataset, Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.facet_v2 import (
    column_lineage_dataset as columns,
    data_quality_assertions_dataset as quality,
    output_statistics_output_dataset as statistics,
    symlinks_dataset as symlinks,
)
from openlineage.client.transport.http import HttpCompression
from openlineage.client.uuid import generate_new_uuid

WAREHOUSE = "postgres://warehouse:5432"

client = OpenLineageClient()
assert client.transport.config.compression is HttpCompression.GZIP


def run_job(name, inputs, outputs):
    run = Run(runId=str(generate_new_uuid()))
    job = Job(namespace="shop", name=name)
    for state, datasets in [(RunState.START, {}), (RunState.COMPLETE, {"inputs": inputs, "outputs": outputs})]:
        now = datetime.now(timezone.utc).isoformat()
        client.emit(RunEvent(eventType=state, eventTime=now, run=run, job=job, **datasets))


def derived(column, namespace, table, source):
    field = columns.InputField(namespace=namespace, name=table, field=source)
    return columns.ColumnLineageDatasetFacet(fields={column: columns.Fields(inputFields=[field])})


table = symlinks.Identifier(namespace="hive://metastore:9083", name="silver.orders", type="TABLE")
run_job(
    "clean_orders",
    [InputDataset(WAREHOUSE, "shop.raw.orders")],
    [
        OutputDataset(
            "s3://lake",
            "silver/orders",
            facets={
                "symlinks": symlinks.SymlinksDatasetFacet(identifiers=[table]),
                "columnLineage": derived("amount", WAREHOUSE, "shop.raw.orders", "gross"),
            },
            outputFacets={"outputStatistics": statistics.OutputStatisticsOutputDatasetFacet(rowCount=41200)},
        )
    ],
)

# These jobs know the table only by its path, so they reach it through the symlink.
assertions = [quality.Assertion("not_null", True, "order_id"), quality.Assertion("unique", False, "order_id")]
checked = {"dataQualityAssertions": quality.DataQualityAssertionsDatasetFacet(assertions=assertions)}
run_job("test_orders", [InputDataset("s3://lake", "silver/orders", inputFacets=checked)], [])

revenue = {"columnLineage": derived("revenue", "s3://lake", "silver/orders", "amount")}
run_job(
    "sum_revenue",
    [InputDataset("s3://lake", "silver/orders")],
    [OutputDataset(WAREHOUSE, "shop.gold.revenue", facets=revenue)],
)

"""The parts of Databricks's SQL API that Sluice calls, on loopback, over real Spark SQL.

Usage: databricks-stand-in.py PORT SECRET. The secret is the personal token, and the client `principal`'s.
"""

import base64
import json
import re
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Optional

from pyspark.sql import SparkSession

Json = dict[str, object]
Answer = tuple[int, object]

PORT, SECRET = int(sys.argv[1]), sys.argv[2]
WAREHOUSE = "standin"
OAUTH_TOKEN = uuid.uuid4().hex
CHUNK_ROWS = 1000
SETTINGS = {"timezone": "spark.sql.session.timeZone", "ansi_mode": "spark.sql.ansi.enabled"}

spark = SparkSession.builder.getOrCreate()
runners = ThreadPoolExecutor(16)


@dataclass
class Statement:
    text: str
    is_inline: bool
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    state: str = "PENDING"
    error: Optional[Json] = None
    columns: list[Json] = field(default_factory=list)
    rows: list[list[Optional[str]]] = field(default_factory=list)


sessions: dict[str, SparkSession] = {}
statements: dict[str, Statement] = {}


def as_text(name: str, sql_type: str) -> str:
    """As the API's recorded answers spell values: timestamps stop at milliseconds."""
    if sql_type.startswith("timestamp"):
        offset = "XXX" if sql_type == "timestamp" else ""
        return f"date_format({name}, \"yyyy-MM-dd'T'HH:mm:ss.SSS{offset}\")"
    if sql_type.startswith(("array", "map", "struct")):
        return f"to_json({name})"
    return f"base64({name})" if sql_type == "binary" else f"CAST({name} AS string)"


def execute(statement: Statement, session: SparkSession) -> None:
    if statement.state != "PENDING":
        return
    statement.state = "RUNNING"
    spark.sparkContext.setJobGroup(statement.id, "", interruptOnCancel=True)
    try:
        frame = session.sql(statement.text)
        types = frame.dtypes
        statement.columns = [
            {"name": name, "type_text": sql_type.upper(), "position": index} for index, (name, sql_type) in enumerate(types)
        ]
        if types:
            names = [f"c{index}" for index in range(len(types))]
            texts = [as_text(name, sql_type) for name, (_, sql_type) in zip(names, types)]
            statement.rows = [list(row) for row in frame.toDF(*names).selectExpr(*texts).collect()]
        outcome = "SUCCEEDED"
    except Exception as error:
        message = str(error.java_exception.getMessage() if hasattr(error, "java_exception") else error)
        statement.error, outcome = {"error_code": "BAD_REQUEST", "message": message}, "FAILED"
    if statement.state == "RUNNING":
        statement.state = outcome


def rows_of(statement: Statement, index: int) -> list[list[Optional[str]]]:
    return statement.rows[index * CHUNK_ROWS : (index + 1) * CHUNK_ROWS]


def chunk_of(statement: Statement, index: int) -> Json:
    rows = rows_of(statement, index)
    if not rows:
        return {}
    chunk: Json = {"chunk_index": index, "row_offset": index * CHUNK_ROWS, "row_count": len(rows)}
    if rows_of(statement, index + 1):
        chunk["next_chunk_internal_link"] = f"/api/2.0/sql/statements/{statement.id}/result/chunks/{index + 1}"
    if statement.is_inline:
        return {**chunk, "data_array": rows}
    return {"external_links": [{**chunk, "external_link": f"http://127.0.0.1:{PORT}/storage/{statement.id}/{index}"}]}


def view_of(statement: Statement) -> Json:
    status: Json = {"state": statement.state}
    view: Json = {"statement_id": statement.id, "status": status}
    if status["state"] == "FAILED":
        status["error"] = statement.error
    if status["state"] == "SUCCEEDED":
        schema = {"columns": statement.columns}
        view["manifest"] = {"schema": schema, "total_row_count": len(statement.rows), "truncated": False}
        view["result"] = chunk_of(statement, 0)
    return view


def open_session(body: dict) -> Json:
    session = spark.newSession()
    for name, value in body["session_confs"].items():
        if name in SETTINGS:
            session.conf.set(SETTINGS[name], value)
    if "schema" in body:
        session.catalog.setCurrentDatabase(body["schema"])
    session_id = str(uuid.uuid4())
    sessions[session_id] = session
    return {"session_id": session_id}


def submit(body: dict) -> Json:
    statement = Statement(body["statement"], body["disposition"] == "INLINE")
    statements[statement.id] = statement
    view = view_of(statement)
    runners.submit(execute, statement, sessions[body["session_id"]])
    return view


def cancel(statement: Statement) -> Json:
    if statement.state in ("PENDING", "RUNNING"):
        statement.state = "CANCELED"
        spark.sparkContext._jsc.sc().cancelJobGroupAndFutureJobs(statement.id)
    return {}


def running(word: str) -> list[str]:
    """The statements with this word that Spark itself is working on."""
    tracker = spark.sparkContext.statusTracker()
    active = set(tracker.getActiveJobsIds())
    chosen = [statement for statement in list(statements.values()) if word in statement.text]
    return [statement.text for statement in chosen if active & set(tracker.getJobIdsForGroup(statement.id))]


def answer(request: str, authorization: Optional[str], content: bytes) -> Answer:
    if found := re.fullmatch(r"GET /storage/(.+)/(\d+)", request):
        if authorization:
            return 400, {"message": "Only one auth mechanism is allowed."}
        return 200, rows_of(statements[found[1]], int(found[2]))
    if request == "POST /oidc/v1/token":
        if authorization != "Basic " + base64.b64encode(f"principal:{SECRET}".encode()).decode():
            return 401, {"error": "invalid_client", "error_description": "Client authentication failed"}
        return 200, {"access_token": OAUTH_TOKEN, "token_type": "Bearer", "expires_in": 3600}
    if authorization not in (f"Bearer {SECRET}", f"Bearer {OAUTH_TOKEN}"):
        return 403, {"error_code": "PERMISSION_DENIED", "message": "Invalid access token."}
    body = json.loads(content or "{}")
    if body.get("warehouse_id", WAREHOUSE) != WAREHOUSE:
        return 404, {"error_code": "NOT_FOUND", "message": f"The warehouse {body['warehouse_id']} was not found."}
    match re.split("[ /]+", request.replace("/api/2.0/sql", "")):
        case ["POST", "sessions"]:
            return 200, open_session(body)
        case ["DELETE", "sessions", session_id]:
            del sessions[session_id]
            return 200, {}
        case ["POST", "statements"]:
            return 200, submit(body)
        case ["GET", "statements", statement_id]:
            return 200, view_of(statements[statement_id])
        case ["GET", "statements", statement_id, "result", "chunks", index]:
            return 200, chunk_of(statements[statement_id], int(index))
        case ["POST", "statements", statement_id, "cancel"]:
            return 200, cancel(statements[statement_id])
        case ["GET", "running", word]:
            return 200, running(word)
    return 404, {"error_code": "ENDPOINT_NOT_FOUND", "message": f"No API found for {request}."}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self) -> None:
        content = self.rfile.read(int(self.headers["Content-Length"] or 0))
        try:
            status, body = answer(f"{self.command} {self.path.split('?')[0]}", self.headers["Authorization"], content)
        except Exception as error:
            status, body = 400, {"error_code": "BAD_REQUEST", "message": repr(error)}
        encoded = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(encoded)))
        self.end_headers()
        self.wfile.write(encoded)

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_: object) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
spark.sql("SELECT count(*) FROM range(2)").collect()
print("Listening", flush=True)
server.serve_forever()

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" REAL NOT NULL,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "detail" TEXT
);

-- CreateTable
CREATE TABLE "User" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "passwordHash" TEXT,
    "uninvited" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Identity" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "userId" INTEGER,

    PRIMARY KEY ("issuer", "subject"),
    CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "RemovedUser" (
    "email" TEXT NOT NULL PRIMARY KEY
);

-- CreateTable
CREATE TABLE "GuessTally" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "guesses" INTEGER NOT NULL,
    "until" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Team" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "name" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Membership" (
    "userId" INTEGER NOT NULL,
    "teamId" INTEGER NOT NULL,

    PRIMARY KEY ("userId", "teamId"),
    CONSTRAINT "Membership_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Membership_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Session" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "userId" INTEGER NOT NULL,
    "expiresAt" REAL NOT NULL,
    CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hash" TEXT NOT NULL,
    "email" TEXT,
    "role" TEXT NOT NULL,
    "teams" TEXT NOT NULL,
    "createdAt" REAL NOT NULL,
    "expiresAt" REAL NOT NULL,
    "madeById" INTEGER,
    CONSTRAINT "Invitation_madeById_fkey" FOREIGN KEY ("madeById") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Token" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "environment" TEXT,
    "userId" INTEGER,
    "parentId" INTEGER,
    "createdAt" REAL NOT NULL,
    "lastUsedAt" REAL,
    "expiresAt" REAL,
    "revokedAt" REAL,
    CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Channel" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "uid" TEXT NOT NULL,
    "team" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "secrets" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "pausedUntil" REAL NOT NULL DEFAULT 0,
    "lease" TEXT,
    "leaseUntil" REAL NOT NULL DEFAULT 0,
    "lastSentAt" REAL,
    "sentTotal" INTEGER NOT NULL DEFAULT 0,
    "failedTotal" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "AlertSettings" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "fallbackTeam" TEXT,
    "mailServer" TEXT,
    "mailPassword" TEXT,
    "digestTime" TEXT,
    "digestZone" TEXT NOT NULL,
    "digestDate" TEXT
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "key" TEXT NOT NULL,
    "incidentId" INTEGER,
    "kind" TEXT NOT NULL,
    "team" TEXT,
    "routedTo" TEXT,
    "message" TEXT NOT NULL,
    "queuedAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "uid" TEXT NOT NULL,
    "alertId" INTEGER NOT NULL,
    "incidentId" INTEGER,
    "channelId" INTEGER NOT NULL,
    "channelType" TEXT NOT NULL,
    "channelName" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'waiting',
    "dueAt" REAL NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "failedAt" REAL,
    "error" TEXT,
    "reached" TEXT,
    "triedAt" REAL,
    "sentAt" REAL
);

-- CreateTable
CREATE TABLE "OwnerRule" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "schema" TEXT NOT NULL,
    "team" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Connection" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "address" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "hasSecret" BOOLEAN NOT NULL,
    "changedAt" REAL NOT NULL,
    "changedBy" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "ConnectionTest" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "address" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "ok" BOOLEAN NOT NULL,
    "sentence" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Contract" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "version" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "table" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "parsed" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "ContractEntry" (
    "datasetId" INTEGER NOT NULL,
    "at" REAL NOT NULL,
    "version" TEXT NOT NULL,
    "sentBy" TEXT NOT NULL,

    PRIMARY KEY ("datasetId", "at", "version")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "ContractFile" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "path" TEXT NOT NULL,
    "at" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Revision" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "data" REAL NOT NULL,
    "layout" REAL NOT NULL,
    "removals" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Dataset" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL DEFAULT 'dataset',
    "onServer" BOOLEAN NOT NULL DEFAULT false,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "owner" TEXT,
    "description" TEXT,
    "contact" TEXT,
    "url" TEXT,
    "ownerAt" REAL NOT NULL DEFAULT 0,
    "descriptionAt" REAL NOT NULL DEFAULT 0,
    "nameAt" REAL NOT NULL DEFAULT 0,
    "dropLimit" REAL,
    "intervalHours" REAL,
    "tier" TEXT,
    "dropLimitByHand" BOOLEAN NOT NULL DEFAULT false,
    "intervalByHand" BOOLEAN NOT NULL DEFAULT false,
    "tierByHand" BOOLEAN NOT NULL DEFAULT false,
    "omittedAt" REAL,
    "retiredAt" REAL,
    "health" TEXT NOT NULL DEFAULT 'unmonitored',
    "healthSince" REAL,
    "because" TEXT,
    "liveChecks" INTEGER NOT NULL DEFAULT 0,
    "warnings" INTEGER NOT NULL DEFAULT 0,
    "kinds" TEXT NOT NULL DEFAULT '{}',
    "faults" TEXT,
    "dropRate" REAL,
    "usualRate" REAL,
    "lastRunAt" REAL,
    "runSlotAt" REAL,
    "runDueAt" REAL,
    "heardAt" REAL,
    "monitorAt" REAL,
    "monitorFrom" REAL,
    "monitorRestUntil" REAL,
    "learnedHours" REAL,
    "watched" TEXT NOT NULL DEFAULT '',
    "recheckAt" REAL,
    "pending" REAL NOT NULL DEFAULT 0,
    "oldestPendingAt" REAL,
    "filedUnder" TEXT NOT NULL DEFAULT '',
    "memory" TEXT,
    "thinnedBefore" INTEGER NOT NULL DEFAULT 0,
    "revision" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Alias" (
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,

    PRIMARY KEY ("environment", "name")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Check" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT,
    "action" TEXT,
    "column" TEXT,
    "description" TEXT,
    "build" TEXT,
    "scope" TEXT,
    "declaredAt" REAL,
    "omittedAt" REAL,
    "retiredAt" REAL,
    "at" REAL,
    "status" TEXT,
    "passed" REAL,
    "failed" REAL,
    "message" TEXT
);

-- CreateTable
CREATE TABLE "Run" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "hash" TEXT NOT NULL,
    "groupId" INTEGER,
    "updateId" INTEGER,
    "flow" TEXT,
    "delivery" TEXT,
    "contract" TEXT,
    "mode" TEXT NOT NULL,
    "status" TEXT,
    "stopped" BOOLEAN NOT NULL,
    "replaced" BOOLEAN NOT NULL DEFAULT false,
    "received" REAL,
    "dropped" REAL,
    "quarantined" REAL,
    "written" REAL,
    "total" REAL,
    "dataVersion" TEXT,
    "thinned" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "Result" (
    "runId" INTEGER NOT NULL,
    "checkId" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "action" TEXT,
    "passed" REAL,
    "failed" REAL,
    "message" TEXT,
    "comparison" TEXT,

    PRIMARY KEY ("runId", "checkId")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "DatasetDay" (
    "datasetId" INTEGER NOT NULL,
    "day" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "received" REAL NOT NULL,
    "dropped" REAL NOT NULL,
    "quarantined" REAL NOT NULL,
    "failures" TEXT,
    "healthBefore" TEXT NOT NULL,
    "health" TEXT NOT NULL,
    "healthSince" REAL,

    PRIMARY KEY ("datasetId", "day")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "OwnerDay" (
    "environment" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "owner" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "received" REAL NOT NULL,
    "dropped" REAL NOT NULL,
    "quarantined" REAL NOT NULL,
    "healthy" INTEGER NOT NULL,
    "unhealthy" INTEGER NOT NULL,
    "unknown" INTEGER NOT NULL,

    PRIMARY KEY ("environment", "day", "owner")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Pipeline" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "PipelineUpdate" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "pipelineId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "state" TEXT,
    "message" TEXT,
    "failedBeforeFlows" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "SourceGroup" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "heardAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "SourceEvent" (
    "groupId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "hash" TEXT,
    "fact" TEXT NOT NULL,

    PRIMARY KEY ("groupId", "key")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "SeenEvent" (
    "groupId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,

    PRIMARY KEY ("groupId", "key")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Lookup" (
    "environment" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "value" TEXT NOT NULL,

    PRIMARY KEY ("environment", "key")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Cutoff" (
    "scope" TEXT NOT NULL,
    "at" REAL NOT NULL,

    PRIMARY KEY ("scope", "at")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Claim" (
    "datasetId" INTEGER NOT NULL,
    "scope" TEXT NOT NULL,
    "declaredAt" REAL NOT NULL,
    "omittedAt" REAL,

    PRIMARY KEY ("datasetId", "scope")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Edge" (
    "fromId" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,
    "scope" TEXT NOT NULL,
    "declaredAt" REAL NOT NULL,
    "omittedAt" REAL,

    PRIMARY KEY ("fromId", "toId", "scope")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "ColumnEdge" (
    "fromId" INTEGER NOT NULL,
    "fromColumn" TEXT NOT NULL,
    "toId" INTEGER NOT NULL,
    "toColumn" TEXT NOT NULL,
    "indirect" BOOLEAN NOT NULL,
    "declaredAt" REAL NOT NULL,

    PRIMARY KEY ("fromId", "fromColumn", "toId", "toColumn")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Diff" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "datasetId" INTEGER,
    "at" REAL NOT NULL,
    "sentBy" TEXT NOT NULL,
    "labelA" TEXT NOT NULL,
    "labelB" TEXT NOT NULL,
    "equal" BOOLEAN NOT NULL,
    "summary" TEXT NOT NULL,
    "cleared" TEXT NOT NULL,
    "found" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "GateSetting" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "byContract" TEXT NOT NULL DEFAULT '[]',
    "byHand" TEXT
);

-- CreateTable
CREATE TABLE "GateOverride" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "reason" TEXT NOT NULL,
    "madeBy" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "until" REAL NOT NULL,
    "accepted" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "WrittenOffDelivery" (
    "datasetId" INTEGER NOT NULL,
    "delivery" TEXT NOT NULL,

    PRIMARY KEY ("datasetId", "delivery")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "FaultNote" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "notedAt" REAL NOT NULL,
    "at" REAL NOT NULL,
    "since" REAL NOT NULL,
    "findings" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Incident" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "headline" TEXT NOT NULL,
    "because" TEXT NOT NULL,
    "datasets" INTEGER NOT NULL,
    "failing" INTEGER NOT NULL,
    "historic" BOOLEAN NOT NULL,
    "openedAt" REAL NOT NULL,
    "resolvedAt" REAL,
    "mergedInto" INTEGER,
    "acknowledgedAt" REAL,
    "acknowledgedBy" TEXT,
    "respondedAt" REAL,
    "assigneeId" INTEGER,
    "stirredAt" REAL,
    "dueAt" REAL,
    "regroupAt" REAL,
    "held" TEXT NOT NULL,
    "followUpAt" REAL,
    "followUpBy" TEXT,
    "followUpDataset" TEXT,
    "followUpCheck" TEXT,
    "followUpReason" TEXT
);

-- CreateTable
CREATE TABLE "Trouble" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "incidentId" INTEGER NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "since" REAL NOT NULL,
    "recoveredAt" REAL,
    "changedAt" REAL NOT NULL,
    "relapses" INTEGER NOT NULL,
    "bond" TEXT,
    "symptoms" TEXT NOT NULL,
    "told" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "IncidentEvent" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "incidentId" INTEGER NOT NULL,
    "at" REAL NOT NULL,
    "kind" TEXT NOT NULL,
    "actor" TEXT,
    "text" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Silence" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "datasetId" INTEGER,
    "prefix" TEXT,
    "team" TEXT,
    "check" TEXT,
    "reason" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" REAL NOT NULL,
    "until" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Lease" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "holder" TEXT NOT NULL,
    "until" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Mark" (
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "turn" INTEGER NOT NULL,

    PRIMARY KEY ("datasetId", "key")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "MonitorEpisode" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "learned" BOOLEAN NOT NULL,
    "since" REAL NOT NULL,
    "until" REAL,
    "because" TEXT NOT NULL,
    "check" TEXT
);

-- CreateTable
CREATE TABLE "MonitorExcuse" (
    "datasetId" INTEGER NOT NULL,
    "monitor" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "by" TEXT NOT NULL,
    "madeAt" REAL NOT NULL,

    PRIMARY KEY ("datasetId", "monitor", "at")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "MonitorSetting" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "stated" TEXT NOT NULL,
    "byHand" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "TeamCalendar" (
    "team" TEXT NOT NULL PRIMARY KEY,
    "country" TEXT,
    "timezone" TEXT
);

-- CreateTable
CREATE TABLE "DismissedMerge" (
    "environment" TEXT NOT NULL,
    "fromName" TEXT NOT NULL,
    "intoName" TEXT NOT NULL,

    PRIMARY KEY ("environment", "fromName", "intoName")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Profile" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "seenAt" REAL NOT NULL,
    "delivery" TEXT,
    "rows" REAL NOT NULL,
    "segmentBy" TEXT,
    "segments" TEXT,
    "bytes" REAL NOT NULL,
    "drifted" TEXT NOT NULL DEFAULT '[]',
    "because" TEXT,
    "accepted" BOOLEAN NOT NULL DEFAULT false,
    "pinned" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "ProfileColumn" (
    "profileId" INTEGER NOT NULL,
    "part" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "counts" TEXT NOT NULL,
    "shape" TEXT,

    PRIMARY KEY ("profileId", "part", "position")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Promotion" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "checkName" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "baseVersion" TEXT,
    "reason" TEXT NOT NULL,
    "proposedBy" TEXT NOT NULL,
    "proposerId" INTEGER,
    "proposedAt" REAL NOT NULL,
    "decidedBy" TEXT,
    "decidedAt" REAL,
    "comment" TEXT,
    "outcome" TEXT,
    "evidence" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Pull" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "connection" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "only" TEXT NOT NULL,
    "everyMinutes" INTEGER NOT NULL,
    "overlapHours" INTEGER NOT NULL,
    "team" TEXT,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "startAt" REAL NOT NULL,
    "position" REAL,
    "epoch" INTEGER NOT NULL DEFAULT 0,
    "dueAt" REAL,
    "workedAt" REAL,
    "isBehind" BOOLEAN NOT NULL DEFAULT false,
    "brought" TEXT,
    "error" TEXT,
    "failingSince" REAL,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "toldOf" TEXT
);

-- CreateTable
CREATE TABLE "QuarantineBlock" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "runId" INTEGER NOT NULL,
    "at" REAL NOT NULL,
    "sender" TEXT NOT NULL,
    "added" REAL NOT NULL,
    "revision" REAL NOT NULL,
    "standing" TEXT NOT NULL,
    "asideAt" REAL,
    "mayInherit" BOOLEAN NOT NULL DEFAULT false,
    "pending" INTEGER NOT NULL,
    "releasing" INTEGER NOT NULL,
    "released" INTEGER NOT NULL,
    "superseded" INTEGER NOT NULL,
    "discarded" INTEGER NOT NULL,
    "expired" INTEGER NOT NULL,
    "kept" INTEGER NOT NULL,
    "worked" INTEGER NOT NULL,
    "erasableAt" REAL,
    "lastClosedAt" REAL,
    "closings" TEXT
);

-- CreateTable
CREATE TABLE "QuarantineWork" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "summary" TEXT NOT NULL,
    "sieve" TEXT NOT NULL,
    "works" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "QuarantineOriginal" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "rows" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "QuarantineAction" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'queued',
    "at" REAL NOT NULL,
    "by" TEXT NOT NULL,
    "key" TEXT,
    "asOf" REAL NOT NULL,
    "spec" TEXT,
    "batchId" TEXT,
    "cursor" INTEGER NOT NULL DEFAULT 0,
    "doing" TEXT,
    "progress" REAL NOT NULL DEFAULT 0,
    "changed" INTEGER NOT NULL DEFAULT 0,
    "conflicts" INTEGER NOT NULL DEFAULT 0,
    "skipped" INTEGER NOT NULL DEFAULT 0,
    "erased" INTEGER NOT NULL DEFAULT 0,
    "rival" TEXT,
    "errorCode" TEXT,
    "error" TEXT,
    "holder" TEXT,
    "leaseUntil" REAL NOT NULL DEFAULT 0,
    "endedAt" REAL
);

-- CreateTable
CREATE TABLE "QuarantineBatch" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "datasetId" INTEGER NOT NULL,
    "stage" TEXT NOT NULL,
    "at" REAL NOT NULL,
    "by" TEXT NOT NULL,
    "contract" TEXT NOT NULL,
    "rows" INTEGER NOT NULL DEFAULT 0,
    "released" INTEGER NOT NULL DEFAULT 0,
    "superseded" INTEGER NOT NULL DEFAULT 0,
    "returned" INTEGER NOT NULL DEFAULT 0,
    "reasons" TEXT NOT NULL DEFAULT '[]',
    "because" TEXT,
    "attempted" BOOLEAN NOT NULL DEFAULT false,
    "pulledAt" REAL,
    "pulledBy" TEXT,
    "deliveredAt" REAL,
    "writer" TEXT,
    "writerUntil" REAL NOT NULL DEFAULT 0,
    "receipt" TEXT
);

-- CreateTable
CREATE TABLE "Reveal" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "datasetId" INTEGER NOT NULL,
    "holder" TEXT NOT NULL,
    "columns" TEXT NOT NULL,
    "rowIds" TEXT,
    "expiresAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "QuarantineTally" (
    "datasetId" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "runId" INTEGER NOT NULL,
    "at" REAL NOT NULL,
    "pending" REAL NOT NULL,

    PRIMARY KEY ("datasetId", "reason", "runId")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "ColumnMask" (
    "datasetId" INTEGER NOT NULL,
    "column" TEXT NOT NULL,
    "masked" BOOLEAN NOT NULL,
    "byHand" BOOLEAN NOT NULL,

    PRIMARY KEY ("datasetId", "column")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "QuarantineTable" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "periods" TEXT,
    "basis" TEXT,
    "dueFrom" REAL,
    "memory" TEXT
);

-- CreateTable
CREATE TABLE "QuarantineKey" (
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "revision" REAL NOT NULL,

    PRIMARY KEY ("datasetId", "key")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "QuarantineSpan" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "firstAt" REAL NOT NULL,
    "lastAt" REAL NOT NULL,
    "reasons" TEXT NOT NULL,
    "run" TEXT,
    "times" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "JoinedLoad" (
    "runId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "datasetId" INTEGER NOT NULL,
    "received" REAL,
    "dropped" REAL,
    "quarantined" REAL
);

-- CreateTable
CREATE TABLE "ThinnedDay" (
    "datasetId" INTEGER NOT NULL,
    "day" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "received" REAL NOT NULL,
    "dropped" REAL NOT NULL,
    "quarantined" REAL NOT NULL,
    "failures" TEXT NOT NULL,
    "keys" TEXT NOT NULL,

    PRIMARY KEY ("datasetId", "day")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "RunbookStep" (
    "datasetId" INTEGER NOT NULL,
    "checkName" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "typedBy" TEXT NOT NULL,
    "at" REAL NOT NULL,

    PRIMARY KEY ("datasetId", "checkName")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "Schedule" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "file" TEXT NOT NULL,
    "table" TEXT,
    "version" TEXT,
    "cron" TEXT,
    "timezone" TEXT,
    "nextAt" REAL,
    "pausedAt" REAL,
    "pausedBy" TEXT,
    "problem" TEXT
);

-- CreateTable
CREATE TABLE "Task" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "datasetId" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "queuedAt" REAL NOT NULL,
    "requestedBy" TEXT,
    "slotAt" REAL,
    "slots" INTEGER NOT NULL DEFAULT 0,
    "rank" REAL NOT NULL,
    "notBefore" REAL NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lease" TEXT,
    "leaseUntil" REAL,
    "runnerId" TEXT,
    "runner" TEXT,
    "startedAt" REAL,
    "begun" BOOLEAN NOT NULL DEFAULT false,
    "doing" TEXT,
    "share" REAL,
    "runs" TEXT NOT NULL DEFAULT '[]',
    "finishedAt" REAL,
    "outcome" TEXT,
    "because" TEXT
);

-- CreateTable
CREATE TABLE "Runner" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "folders" TEXT NOT NULL,
    "environment" TEXT,
    "token" TEXT,
    "concurrency" INTEGER NOT NULL,
    "finished" INTEGER NOT NULL DEFAULT 0,
    "startedAt" REAL NOT NULL,
    "seenAt" REAL NOT NULL,
    "stopped" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "FileRequest" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "runnerId" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "table" TEXT,
    "version" TEXT,
    "askedAt" REAL NOT NULL,
    "text" TEXT,
    "problem" TEXT
);

-- CreateTable
CREATE TABLE "MonitoredSchema" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "environment" TEXT NOT NULL,
    "connection" TEXT NOT NULL,
    "catalog" TEXT NOT NULL,
    "schema" TEXT NOT NULL,
    "suffix" TEXT NOT NULL,
    "include" TEXT NOT NULL,
    "exclude" TEXT NOT NULL,
    "countViews" BOOLEAN NOT NULL,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "askedAt" REAL,
    "allDueAt" REAL NOT NULL,
    "dueAt" REAL NOT NULL,
    "lookedAt" REAL,
    "lookMs" REAL,
    "queries" INTEGER,
    "error" TEXT,
    "errorSince" REAL
);

-- CreateTable
CREATE TABLE "MonitoredTable" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "schemaId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "dataset" TEXT NOT NULL,
    "method" TEXT NOT NULL,
    "lookedAt" REAL NOT NULL,
    "everyMs" REAL,
    "scanMs" REAL NOT NULL,
    "finding" TEXT,
    "state" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Stream" (
    "datasetId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "topicId" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "dueAt" REAL,
    "state" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "StreamPartition" (
    "datasetId" INTEGER NOT NULL,
    "topicId" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "next" REAL NOT NULL,
    "end" REAL NOT NULL,
    "holder" TEXT,

    PRIMARY KEY ("datasetId", "topicId", "partition")
) WITHOUT ROWID;

-- CreateTable
CREATE TABLE "StreamPeriod" (
    "datasetId" INTEGER NOT NULL,
    "range" TEXT NOT NULL,
    "start" REAL NOT NULL,
    "counts" TEXT NOT NULL,

    PRIMARY KEY ("datasetId", "range", "start")
) WITHOUT ROWID;

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE INDEX "Identity_userId_idx" ON "Identity"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Team_name_key" ON "Team"("name");

-- CreateIndex
CREATE INDEX "Membership_teamId_idx" ON "Membership"("teamId");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "Token_userId_idx" ON "Token"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Alert_key_key" ON "Alert"("key");

-- CreateIndex
CREATE INDEX "Alert_incidentId_idx" ON "Alert"("incidentId");

-- CreateIndex
CREATE INDEX "Alert_queuedAt_idx" ON "Alert"("queuedAt");

-- CreateIndex
CREATE INDEX "Delivery_alertId_idx" ON "Delivery"("alertId");

-- CreateIndex
CREATE INDEX "Delivery_state_channelId_incidentId_idx" ON "Delivery"("state", "channelId", "incidentId");

-- CreateIndex
CREATE INDEX "Delivery_state_channelId_attempts_alertId_idx" ON "Delivery"("state", "channelId", "attempts", "alertId");

-- CreateIndex
CREATE INDEX "Delivery_incidentId_idx" ON "Delivery"("incidentId");

-- CreateIndex
CREATE UNIQUE INDEX "OwnerRule_schema_key" ON "OwnerRule"("schema");

-- CreateIndex
CREATE INDEX "Contract_version_idx" ON "Contract"("version");

-- CreateIndex
CREATE UNIQUE INDEX "Contract_datasetId_version_key" ON "Contract"("datasetId", "version");

-- CreateIndex
CREATE INDEX "Dataset_revision_idx" ON "Dataset"("revision");

-- CreateIndex
CREATE INDEX "Dataset_monitorAt_idx" ON "Dataset"("monitorAt") WHERE "monitorAt" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Alias_datasetId_idx" ON "Alias"("datasetId");

-- CreateIndex
CREATE INDEX "Check_scope_idx" ON "Check"("scope") WHERE "scope" IS NOT NULL;

-- CreateIndex
CREATE UNIQUE INDEX "Check_datasetId_name_key" ON "Check"("datasetId", "name");

-- CreateIndex
CREATE INDEX "Run_datasetId_at_idx" ON "Run"("datasetId", "at");

-- CreateIndex
CREATE INDEX "Run_datasetId_key_idx" ON "Run"("datasetId", "key");

-- CreateIndex
CREATE INDEX "Run_datasetId_delivery_idx" ON "Run"("datasetId", "delivery") WHERE "delivery" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Run_datasetId_delivery_at_idx" ON "Run"("datasetId", "delivery", "at") WHERE "stopped" = true;

-- CreateIndex
CREATE INDEX "Run_groupId_idx" ON "Run"("groupId") WHERE "groupId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Run_updateId_idx" ON "Run"("updateId") WHERE "updateId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Run_updateId_status_idx" ON "Run"("updateId", "status") WHERE stopped OR status IN ('fail', 'error');

-- CreateIndex
CREATE UNIQUE INDEX "Pipeline_environment_name_key" ON "Pipeline"("environment", "name");

-- CreateIndex
CREATE INDEX "PipelineUpdate_pipelineId_at_idx" ON "PipelineUpdate"("pipelineId", "at");

-- CreateIndex
CREATE UNIQUE INDEX "PipelineUpdate_pipelineId_key_key" ON "PipelineUpdate"("pipelineId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "SourceGroup_environment_source_key_key" ON "SourceGroup"("environment", "source", "key");

-- CreateIndex
CREATE INDEX "Claim_scope_idx" ON "Claim"("scope");

-- CreateIndex
CREATE INDEX "Edge_scope_idx" ON "Edge"("scope");

-- CreateIndex
CREATE INDEX "ColumnEdge_toId_toColumn_idx" ON "ColumnEdge"("toId", "toColumn");

-- CreateIndex
CREATE INDEX "Diff_environment_at_idx" ON "Diff"("environment", "at");

-- CreateIndex
CREATE INDEX "Diff_datasetId_at_idx" ON "Diff"("datasetId", "at");

-- CreateIndex
CREATE UNIQUE INDEX "Diff_environment_key_key" ON "Diff"("environment", "key");

-- CreateIndex
CREATE INDEX "GateOverride_until_idx" ON "GateOverride"("until");

-- CreateIndex
CREATE INDEX "Incident_environment_resolvedAt_idx" ON "Incident"("environment", "resolvedAt");

-- CreateIndex
CREATE INDEX "Incident_datasetId_idx" ON "Incident"("datasetId");

-- CreateIndex
CREATE INDEX "Incident_mergedInto_idx" ON "Incident"("mergedInto") WHERE "mergedInto" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Incident_dueAt_idx" ON "Incident"("dueAt") WHERE "dueAt" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Incident_regroupAt_idx" ON "Incident"("regroupAt") WHERE "regroupAt" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Trouble_incidentId_idx" ON "Trouble"("incidentId");

-- CreateIndex
CREATE INDEX "Trouble_datasetId_idx" ON "Trouble"("datasetId");

-- CreateIndex
CREATE INDEX "Trouble_changedAt_idx" ON "Trouble"("changedAt") WHERE "recoveredAt" IS NULL;

-- CreateIndex
CREATE INDEX "IncidentEvent_incidentId_idx" ON "IncidentEvent"("incidentId");

-- CreateIndex
CREATE INDEX "MonitorEpisode_datasetId_idx" ON "MonitorEpisode"("datasetId");

-- CreateIndex
CREATE INDEX "Profile_datasetId_at_idx" ON "Profile"("datasetId", "at");

-- CreateIndex
CREATE INDEX "ProfileColumn_datasetId_part_idx" ON "ProfileColumn"("datasetId", "part");

-- CreateIndex
CREATE INDEX "Promotion_datasetId_idx" ON "Promotion"("datasetId");

-- CreateIndex
CREATE UNIQUE INDEX "Pull_connection_environment_kind_source_key" ON "Pull"("connection", "environment", "kind", "source");

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_revision_idx" ON "QuarantineBlock"("datasetId", "revision");

-- CreateIndex
CREATE INDEX "QuarantineBlock_runId_idx" ON "QuarantineBlock"("runId");

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_standing_at_pending_releasing_idx" ON "QuarantineBlock"("datasetId", "standing", "at", "pending", "releasing");

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_idx" ON "QuarantineBlock"("datasetId") WHERE releasing > 0;

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_lastClosedAt_idx" ON "QuarantineBlock"("datasetId", "lastClosedAt") WHERE "lastClosedAt" IS NOT NULL;

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_erasableAt_idx" ON "QuarantineBlock"("datasetId", "erasableAt") WHERE "erasableAt" IS NOT NULL;

-- CreateIndex
CREATE INDEX "QuarantineBlock_mayInherit_idx" ON "QuarantineBlock"("mayInherit");

-- CreateIndex
CREATE INDEX "QuarantineAction_datasetId_id_idx" ON "QuarantineAction"("datasetId", "id");

-- CreateIndex
CREATE INDEX "QuarantineAction_endedAt_idx" ON "QuarantineAction"("endedAt");

-- CreateIndex
CREATE UNIQUE INDEX "QuarantineAction_datasetId_key_key" ON "QuarantineAction"("datasetId", "key");

-- CreateIndex
CREATE INDEX "QuarantineBatch_datasetId_id_idx" ON "QuarantineBatch"("datasetId", "id");

-- CreateIndex
CREATE INDEX "QuarantineBatch_stage_idx" ON "QuarantineBatch"("stage");

-- CreateIndex
CREATE INDEX "QuarantineTally_runId_idx" ON "QuarantineTally"("runId");

-- CreateIndex
CREATE INDEX "QuarantineSpan_datasetId_lastAt_idx" ON "QuarantineSpan"("datasetId", "lastAt");

-- CreateIndex
CREATE INDEX "JoinedLoad_datasetId_idx" ON "JoinedLoad"("datasetId");

-- CreateIndex
CREATE INDEX "Schedule_nextAt_idx" ON "Schedule"("nextAt");

-- CreateIndex
CREATE INDEX "Task_datasetId_queuedAt_idx" ON "Task"("datasetId", "queuedAt");

-- CreateIndex
CREATE INDEX "Task_state_rank_idx" ON "Task"("state", "rank");

-- CreateIndex
CREATE UNIQUE INDEX "MonitoredSchema_environment_connection_catalog_schema_key" ON "MonitoredSchema"("environment", "connection", "catalog", "schema");

-- CreateIndex
CREATE INDEX "MonitoredTable_datasetId_idx" ON "MonitoredTable"("datasetId");

-- CreateIndex
CREATE UNIQUE INDEX "MonitoredTable_schemaId_name_key" ON "MonitoredTable"("schemaId", "name");


-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" SERIAL NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "detail" TEXT,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" SERIAL NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "passwordHash" TEXT,
    "uninvited" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Identity" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "userId" INTEGER,

    CONSTRAINT "Identity_pkey" PRIMARY KEY ("issuer","subject")
);

-- CreateTable
CREATE TABLE "RemovedUser" (
    "email" TEXT NOT NULL,

    CONSTRAINT "RemovedUser_pkey" PRIMARY KEY ("email")
);

-- CreateTable
CREATE TABLE "GuessTally" (
    "key" TEXT NOT NULL,
    "guesses" INTEGER NOT NULL,
    "until" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "GuessTally_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Team" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "Team_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Membership" (
    "userId" INTEGER NOT NULL,
    "teamId" INTEGER NOT NULL,

    CONSTRAINT "Membership_pkey" PRIMARY KEY ("userId","teamId")
);

-- CreateTable
CREATE TABLE "Session" (
    "hash" TEXT NOT NULL,
    "userId" INTEGER NOT NULL,
    "expiresAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "email" TEXT,
    "role" TEXT NOT NULL,
    "teams" TEXT NOT NULL,
    "createdAt" DOUBLE PRECISION NOT NULL,
    "expiresAt" DOUBLE PRECISION NOT NULL,
    "madeById" INTEGER,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "environment" TEXT,
    "userId" INTEGER,
    "parentId" INTEGER,
    "createdAt" DOUBLE PRECISION NOT NULL,
    "lastUsedAt" DOUBLE PRECISION,
    "expiresAt" DOUBLE PRECISION,
    "revokedAt" DOUBLE PRECISION,

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Channel" (
    "id" SERIAL NOT NULL,
    "uid" TEXT NOT NULL,
    "team" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "secrets" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "pausedUntil" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "lease" TEXT,
    "leaseUntil" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "lastSentAt" DOUBLE PRECISION,
    "sentTotal" INTEGER NOT NULL DEFAULT 0,
    "failedTotal" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertSettings" (
    "id" INTEGER NOT NULL,
    "fallbackTeam" TEXT,
    "mailServer" TEXT,
    "mailPassword" TEXT,
    "digestTime" TEXT,
    "digestZone" TEXT NOT NULL,
    "digestDate" TEXT,

    CONSTRAINT "AlertSettings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "incidentId" INTEGER,
    "kind" TEXT NOT NULL,
    "team" TEXT,
    "routedTo" TEXT,
    "message" TEXT NOT NULL,
    "queuedAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" SERIAL NOT NULL,
    "uid" TEXT NOT NULL,
    "alertId" INTEGER NOT NULL,
    "incidentId" INTEGER,
    "channelId" INTEGER NOT NULL,
    "channelType" TEXT NOT NULL,
    "channelName" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'waiting',
    "dueAt" DOUBLE PRECISION NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "failedAt" DOUBLE PRECISION,
    "error" TEXT,
    "reached" TEXT,
    "triedAt" DOUBLE PRECISION,
    "sentAt" DOUBLE PRECISION,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OwnerRule" (
    "id" SERIAL NOT NULL,
    "schema" TEXT NOT NULL,
    "team" TEXT NOT NULL,

    CONSTRAINT "OwnerRule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Connection" (
    "name" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "hasSecret" BOOLEAN NOT NULL,
    "changedAt" DOUBLE PRECISION NOT NULL,
    "changedBy" TEXT NOT NULL,

    CONSTRAINT "Connection_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ConnectionTest" (
    "name" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "ok" BOOLEAN NOT NULL,
    "sentence" TEXT NOT NULL,

    CONSTRAINT "ConnectionTest_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Contract" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "version" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "table" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "parsed" TEXT NOT NULL,

    CONSTRAINT "Contract_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ContractEntry" (
    "datasetId" INTEGER NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "version" TEXT NOT NULL,
    "sentBy" TEXT NOT NULL,

    CONSTRAINT "ContractEntry_pkey" PRIMARY KEY ("datasetId","at","version")
);

-- CreateTable
CREATE TABLE "ContractFile" (
    "datasetId" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ContractFile_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "Revision" (
    "id" INTEGER NOT NULL,
    "data" DOUBLE PRECISION NOT NULL,
    "layout" DOUBLE PRECISION NOT NULL,
    "removals" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Revision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Dataset" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL DEFAULT 'dataset',
    "onServer" BOOLEAN NOT NULL DEFAULT false,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "owner" TEXT,
    "description" TEXT,
    "contact" TEXT,
    "url" TEXT,
    "ownerAt" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "descriptionAt" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "nameAt" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "dropLimit" DOUBLE PRECISION,
    "intervalHours" DOUBLE PRECISION,
    "tier" TEXT,
    "dropLimitByHand" BOOLEAN NOT NULL DEFAULT false,
    "intervalByHand" BOOLEAN NOT NULL DEFAULT false,
    "tierByHand" BOOLEAN NOT NULL DEFAULT false,
    "omittedAt" DOUBLE PRECISION,
    "retiredAt" DOUBLE PRECISION,
    "health" TEXT NOT NULL DEFAULT 'unmonitored',
    "healthSince" DOUBLE PRECISION,
    "because" TEXT,
    "liveChecks" INTEGER NOT NULL DEFAULT 0,
    "warnings" INTEGER NOT NULL DEFAULT 0,
    "kinds" TEXT NOT NULL DEFAULT '{}',
    "faults" TEXT,
    "dropRate" DOUBLE PRECISION,
    "usualRate" DOUBLE PRECISION,
    "lastRunAt" DOUBLE PRECISION,
    "runSlotAt" DOUBLE PRECISION,
    "runDueAt" DOUBLE PRECISION,
    "heardAt" DOUBLE PRECISION,
    "monitorAt" DOUBLE PRECISION,
    "monitorFrom" DOUBLE PRECISION,
    "monitorRestUntil" DOUBLE PRECISION,
    "learnedHours" DOUBLE PRECISION,
    "watched" TEXT NOT NULL DEFAULT '',
    "recheckAt" DOUBLE PRECISION,
    "pending" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "oldestPendingAt" DOUBLE PRECISION,
    "filedUnder" TEXT NOT NULL DEFAULT '',
    "memory" TEXT,
    "thinnedBefore" INTEGER NOT NULL DEFAULT 0,
    "revision" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Dataset_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alias" (
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,

    CONSTRAINT "Alias_pkey" PRIMARY KEY ("environment","name")
);

-- CreateTable
CREATE TABLE "Check" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT,
    "action" TEXT,
    "column" TEXT,
    "description" TEXT,
    "build" TEXT,
    "scope" TEXT,
    "declaredAt" DOUBLE PRECISION,
    "omittedAt" DOUBLE PRECISION,
    "retiredAt" DOUBLE PRECISION,
    "at" DOUBLE PRECISION,
    "status" TEXT,
    "passed" DOUBLE PRECISION,
    "failed" DOUBLE PRECISION,
    "message" TEXT,

    CONSTRAINT "Check_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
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
    "received" DOUBLE PRECISION,
    "dropped" DOUBLE PRECISION,
    "quarantined" DOUBLE PRECISION,
    "written" DOUBLE PRECISION,
    "total" DOUBLE PRECISION,
    "dataVersion" TEXT,
    "thinned" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Result" (
    "runId" INTEGER NOT NULL,
    "checkId" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "action" TEXT,
    "passed" DOUBLE PRECISION,
    "failed" DOUBLE PRECISION,
    "message" TEXT,
    "comparison" TEXT,

    CONSTRAINT "Result_pkey" PRIMARY KEY ("runId","checkId")
);

-- CreateTable
CREATE TABLE "DatasetDay" (
    "datasetId" INTEGER NOT NULL,
    "day" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "received" DOUBLE PRECISION NOT NULL,
    "dropped" DOUBLE PRECISION NOT NULL,
    "quarantined" DOUBLE PRECISION NOT NULL,
    "failures" TEXT,
    "healthBefore" TEXT NOT NULL,
    "health" TEXT NOT NULL,
    "healthSince" DOUBLE PRECISION,

    CONSTRAINT "DatasetDay_pkey" PRIMARY KEY ("datasetId","day")
);

-- CreateTable
CREATE TABLE "OwnerDay" (
    "environment" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "owner" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "received" DOUBLE PRECISION NOT NULL,
    "dropped" DOUBLE PRECISION NOT NULL,
    "quarantined" DOUBLE PRECISION NOT NULL,
    "healthy" INTEGER NOT NULL,
    "unhealthy" INTEGER NOT NULL,
    "unknown" INTEGER NOT NULL,

    CONSTRAINT "OwnerDay_pkey" PRIMARY KEY ("environment","day","owner")
);

-- CreateTable
CREATE TABLE "Pipeline" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "Pipeline_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PipelineUpdate" (
    "id" SERIAL NOT NULL,
    "pipelineId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "state" TEXT,
    "message" TEXT,
    "failedBeforeFlows" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "PipelineUpdate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SourceGroup" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "heardAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "SourceGroup_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SourceEvent" (
    "groupId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "hash" TEXT,
    "fact" TEXT NOT NULL,

    CONSTRAINT "SourceEvent_pkey" PRIMARY KEY ("groupId","key")
);

-- CreateTable
CREATE TABLE "SeenEvent" (
    "groupId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,

    CONSTRAINT "SeenEvent_pkey" PRIMARY KEY ("groupId","key")
);

-- CreateTable
CREATE TABLE "Lookup" (
    "environment" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Lookup_pkey" PRIMARY KEY ("environment","key")
);

-- CreateTable
CREATE TABLE "Cutoff" (
    "scope" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Cutoff_pkey" PRIMARY KEY ("scope","at")
);

-- CreateTable
CREATE TABLE "Claim" (
    "datasetId" INTEGER NOT NULL,
    "scope" TEXT NOT NULL,
    "declaredAt" DOUBLE PRECISION NOT NULL,
    "omittedAt" DOUBLE PRECISION,

    CONSTRAINT "Claim_pkey" PRIMARY KEY ("datasetId","scope")
);

-- CreateTable
CREATE TABLE "Edge" (
    "fromId" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,
    "scope" TEXT NOT NULL,
    "declaredAt" DOUBLE PRECISION NOT NULL,
    "omittedAt" DOUBLE PRECISION,

    CONSTRAINT "Edge_pkey" PRIMARY KEY ("fromId","toId","scope")
);

-- CreateTable
CREATE TABLE "ColumnEdge" (
    "fromId" INTEGER NOT NULL,
    "fromColumn" TEXT NOT NULL,
    "toId" INTEGER NOT NULL,
    "toColumn" TEXT NOT NULL,
    "indirect" BOOLEAN NOT NULL,
    "declaredAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ColumnEdge_pkey" PRIMARY KEY ("fromId","fromColumn","toId","toColumn")
);

-- CreateTable
CREATE TABLE "Diff" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "datasetId" INTEGER,
    "at" DOUBLE PRECISION NOT NULL,
    "sentBy" TEXT NOT NULL,
    "labelA" TEXT NOT NULL,
    "labelB" TEXT NOT NULL,
    "equal" BOOLEAN NOT NULL,
    "summary" TEXT NOT NULL,
    "cleared" TEXT NOT NULL,
    "found" TEXT NOT NULL,

    CONSTRAINT "Diff_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GateSetting" (
    "datasetId" INTEGER NOT NULL,
    "byContract" TEXT NOT NULL DEFAULT '[]',
    "byHand" TEXT,

    CONSTRAINT "GateSetting_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "GateOverride" (
    "datasetId" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "madeBy" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "until" DOUBLE PRECISION NOT NULL,
    "accepted" TEXT NOT NULL,

    CONSTRAINT "GateOverride_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "WrittenOffDelivery" (
    "datasetId" INTEGER NOT NULL,
    "delivery" TEXT NOT NULL,

    CONSTRAINT "WrittenOffDelivery_pkey" PRIMARY KEY ("datasetId","delivery")
);

-- CreateTable
CREATE TABLE "FaultNote" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "notedAt" DOUBLE PRECISION NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "since" DOUBLE PRECISION NOT NULL,
    "findings" TEXT NOT NULL,

    CONSTRAINT "FaultNote_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Incident" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "headline" TEXT NOT NULL,
    "because" TEXT NOT NULL,
    "datasets" INTEGER NOT NULL,
    "failing" INTEGER NOT NULL,
    "historic" BOOLEAN NOT NULL,
    "openedAt" DOUBLE PRECISION NOT NULL,
    "resolvedAt" DOUBLE PRECISION,
    "mergedInto" INTEGER,
    "acknowledgedAt" DOUBLE PRECISION,
    "acknowledgedBy" TEXT,
    "respondedAt" DOUBLE PRECISION,
    "assigneeId" INTEGER,
    "stirredAt" DOUBLE PRECISION,
    "dueAt" DOUBLE PRECISION,
    "regroupAt" DOUBLE PRECISION,
    "held" TEXT NOT NULL,
    "followUpAt" DOUBLE PRECISION,
    "followUpBy" TEXT,
    "followUpDataset" TEXT,
    "followUpCheck" TEXT,
    "followUpReason" TEXT,

    CONSTRAINT "Incident_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Trouble" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "since" DOUBLE PRECISION NOT NULL,
    "recoveredAt" DOUBLE PRECISION,
    "changedAt" DOUBLE PRECISION NOT NULL,
    "relapses" INTEGER NOT NULL,
    "bond" TEXT,
    "symptoms" TEXT NOT NULL,
    "told" TEXT NOT NULL,

    CONSTRAINT "Trouble_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IncidentEvent" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "kind" TEXT NOT NULL,
    "actor" TEXT,
    "text" TEXT NOT NULL,

    CONSTRAINT "IncidentEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Silence" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "datasetId" INTEGER,
    "prefix" TEXT,
    "team" TEXT,
    "check" TEXT,
    "reason" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" DOUBLE PRECISION NOT NULL,
    "until" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Silence_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lease" (
    "name" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "until" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Mark" (
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "turn" INTEGER NOT NULL,

    CONSTRAINT "Mark_pkey" PRIMARY KEY ("datasetId","key")
);

-- CreateTable
CREATE TABLE "MonitorEpisode" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "learned" BOOLEAN NOT NULL,
    "since" DOUBLE PRECISION NOT NULL,
    "until" DOUBLE PRECISION,
    "because" TEXT NOT NULL,
    "check" TEXT,

    CONSTRAINT "MonitorEpisode_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MonitorExcuse" (
    "datasetId" INTEGER NOT NULL,
    "monitor" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "by" TEXT NOT NULL,
    "madeAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "MonitorExcuse_pkey" PRIMARY KEY ("datasetId","monitor","at")
);

-- CreateTable
CREATE TABLE "MonitorSetting" (
    "datasetId" INTEGER NOT NULL,
    "stated" TEXT NOT NULL,
    "byHand" TEXT NOT NULL,

    CONSTRAINT "MonitorSetting_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "TeamCalendar" (
    "team" TEXT NOT NULL,
    "country" TEXT,
    "timezone" TEXT,

    CONSTRAINT "TeamCalendar_pkey" PRIMARY KEY ("team")
);

-- CreateTable
CREATE TABLE "DismissedMerge" (
    "environment" TEXT NOT NULL,
    "fromName" TEXT NOT NULL,
    "intoName" TEXT NOT NULL,

    CONSTRAINT "DismissedMerge_pkey" PRIMARY KEY ("environment","fromName","intoName")
);

-- CreateTable
CREATE TABLE "Profile" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "seenAt" DOUBLE PRECISION NOT NULL,
    "delivery" TEXT,
    "rows" DOUBLE PRECISION NOT NULL,
    "segmentBy" TEXT,
    "segments" TEXT,
    "bytes" DOUBLE PRECISION NOT NULL,
    "drifted" TEXT NOT NULL DEFAULT '[]',
    "because" TEXT,
    "accepted" BOOLEAN NOT NULL DEFAULT false,
    "pinned" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Profile_pkey" PRIMARY KEY ("id")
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

    CONSTRAINT "ProfileColumn_pkey" PRIMARY KEY ("profileId","part","position")
);

-- CreateTable
CREATE TABLE "Promotion" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "checkName" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "baseVersion" TEXT,
    "reason" TEXT NOT NULL,
    "proposedBy" TEXT NOT NULL,
    "proposerId" INTEGER,
    "proposedAt" DOUBLE PRECISION NOT NULL,
    "decidedBy" TEXT,
    "decidedAt" DOUBLE PRECISION,
    "comment" TEXT,
    "outcome" TEXT,
    "evidence" TEXT NOT NULL,

    CONSTRAINT "Promotion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Pull" (
    "id" SERIAL NOT NULL,
    "connection" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "only" TEXT NOT NULL,
    "everyMinutes" INTEGER NOT NULL,
    "overlapHours" INTEGER NOT NULL,
    "team" TEXT,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "startAt" DOUBLE PRECISION NOT NULL,
    "position" DOUBLE PRECISION,
    "epoch" INTEGER NOT NULL DEFAULT 0,
    "dueAt" DOUBLE PRECISION,
    "workedAt" DOUBLE PRECISION,
    "isBehind" BOOLEAN NOT NULL DEFAULT false,
    "brought" TEXT,
    "error" TEXT,
    "failingSince" DOUBLE PRECISION,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "toldOf" TEXT,

    CONSTRAINT "Pull_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuarantineBlock" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "runId" INTEGER NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "sender" TEXT NOT NULL,
    "added" DOUBLE PRECISION NOT NULL,
    "revision" DOUBLE PRECISION NOT NULL,
    "standing" TEXT NOT NULL,
    "asideAt" DOUBLE PRECISION,
    "mayInherit" BOOLEAN NOT NULL DEFAULT false,
    "pending" INTEGER NOT NULL,
    "releasing" INTEGER NOT NULL,
    "released" INTEGER NOT NULL,
    "superseded" INTEGER NOT NULL,
    "discarded" INTEGER NOT NULL,
    "expired" INTEGER NOT NULL,
    "kept" INTEGER NOT NULL,
    "worked" INTEGER NOT NULL,
    "erasableAt" DOUBLE PRECISION,
    "lastClosedAt" DOUBLE PRECISION,
    "closings" TEXT,

    CONSTRAINT "QuarantineBlock_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuarantineWork" (
    "id" INTEGER NOT NULL,
    "summary" TEXT NOT NULL,
    "sieve" TEXT NOT NULL,
    "works" TEXT NOT NULL,

    CONSTRAINT "QuarantineWork_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuarantineOriginal" (
    "id" INTEGER NOT NULL,
    "rows" TEXT NOT NULL,

    CONSTRAINT "QuarantineOriginal_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuarantineAction" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'queued',
    "at" DOUBLE PRECISION NOT NULL,
    "by" TEXT NOT NULL,
    "key" TEXT,
    "asOf" DOUBLE PRECISION NOT NULL,
    "spec" TEXT,
    "batchId" TEXT,
    "cursor" INTEGER NOT NULL DEFAULT 0,
    "doing" TEXT,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "changed" INTEGER NOT NULL DEFAULT 0,
    "conflicts" INTEGER NOT NULL DEFAULT 0,
    "skipped" INTEGER NOT NULL DEFAULT 0,
    "erased" INTEGER NOT NULL DEFAULT 0,
    "rival" TEXT,
    "errorCode" TEXT,
    "error" TEXT,
    "holder" TEXT,
    "leaseUntil" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "endedAt" DOUBLE PRECISION,

    CONSTRAINT "QuarantineAction_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuarantineBatch" (
    "id" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "stage" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "by" TEXT NOT NULL,
    "contract" TEXT NOT NULL,
    "rows" INTEGER NOT NULL DEFAULT 0,
    "released" INTEGER NOT NULL DEFAULT 0,
    "superseded" INTEGER NOT NULL DEFAULT 0,
    "returned" INTEGER NOT NULL DEFAULT 0,
    "reasons" TEXT NOT NULL DEFAULT '[]',
    "because" TEXT,
    "attempted" BOOLEAN NOT NULL DEFAULT false,
    "pulledAt" DOUBLE PRECISION,
    "pulledBy" TEXT,
    "deliveredAt" DOUBLE PRECISION,
    "writer" TEXT,
    "writerUntil" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "receipt" TEXT,

    CONSTRAINT "QuarantineBatch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reveal" (
    "hash" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "holder" TEXT NOT NULL,
    "columns" TEXT NOT NULL,
    "rowIds" TEXT,
    "expiresAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Reveal_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "QuarantineTally" (
    "datasetId" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "runId" INTEGER NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "pending" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "QuarantineTally_pkey" PRIMARY KEY ("datasetId","reason","runId")
);

-- CreateTable
CREATE TABLE "ColumnMask" (
    "datasetId" INTEGER NOT NULL,
    "column" TEXT NOT NULL,
    "masked" BOOLEAN NOT NULL,
    "byHand" BOOLEAN NOT NULL,

    CONSTRAINT "ColumnMask_pkey" PRIMARY KEY ("datasetId","column")
);

-- CreateTable
CREATE TABLE "QuarantineTable" (
    "datasetId" INTEGER NOT NULL,
    "periods" TEXT,
    "basis" TEXT,
    "dueFrom" DOUBLE PRECISION,
    "memory" TEXT,

    CONSTRAINT "QuarantineTable_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "QuarantineKey" (
    "datasetId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "revision" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "QuarantineKey_pkey" PRIMARY KEY ("datasetId","key")
);

-- CreateTable
CREATE TABLE "QuarantineSpan" (
    "id" INTEGER NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "firstAt" DOUBLE PRECISION NOT NULL,
    "lastAt" DOUBLE PRECISION NOT NULL,
    "reasons" TEXT NOT NULL,
    "run" TEXT,
    "times" TEXT NOT NULL,

    CONSTRAINT "QuarantineSpan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "JoinedLoad" (
    "runId" INTEGER NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "received" DOUBLE PRECISION,
    "dropped" DOUBLE PRECISION,
    "quarantined" DOUBLE PRECISION,

    CONSTRAINT "JoinedLoad_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "ThinnedDay" (
    "datasetId" INTEGER NOT NULL,
    "day" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "received" DOUBLE PRECISION NOT NULL,
    "dropped" DOUBLE PRECISION NOT NULL,
    "quarantined" DOUBLE PRECISION NOT NULL,
    "failures" TEXT NOT NULL,
    "keys" TEXT NOT NULL,

    CONSTRAINT "ThinnedDay_pkey" PRIMARY KEY ("datasetId","day")
);

-- CreateTable
CREATE TABLE "RunbookStep" (
    "datasetId" INTEGER NOT NULL,
    "checkName" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "typedBy" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "RunbookStep_pkey" PRIMARY KEY ("datasetId","checkName")
);

-- CreateTable
CREATE TABLE "Schedule" (
    "datasetId" INTEGER NOT NULL,
    "file" TEXT NOT NULL,
    "table" TEXT,
    "version" TEXT,
    "cron" TEXT,
    "timezone" TEXT,
    "nextAt" DOUBLE PRECISION,
    "pausedAt" DOUBLE PRECISION,
    "pausedBy" TEXT,
    "problem" TEXT,

    CONSTRAINT "Schedule_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "Task" (
    "id" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "queuedAt" DOUBLE PRECISION NOT NULL,
    "requestedBy" TEXT,
    "slotAt" DOUBLE PRECISION,
    "slots" INTEGER NOT NULL DEFAULT 0,
    "rank" DOUBLE PRECISION NOT NULL,
    "notBefore" DOUBLE PRECISION NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "lease" TEXT,
    "leaseUntil" DOUBLE PRECISION,
    "runnerId" TEXT,
    "runner" TEXT,
    "startedAt" DOUBLE PRECISION,
    "begun" BOOLEAN NOT NULL DEFAULT false,
    "doing" TEXT,
    "share" DOUBLE PRECISION,
    "runs" TEXT NOT NULL DEFAULT '[]',
    "finishedAt" DOUBLE PRECISION,
    "outcome" TEXT,
    "because" TEXT,

    CONSTRAINT "Task_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Runner" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "folders" TEXT NOT NULL,
    "environment" TEXT,
    "token" TEXT,
    "concurrency" INTEGER NOT NULL,
    "finished" INTEGER NOT NULL DEFAULT 0,
    "startedAt" DOUBLE PRECISION NOT NULL,
    "seenAt" DOUBLE PRECISION NOT NULL,
    "stopped" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Runner_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FileRequest" (
    "id" TEXT NOT NULL,
    "runnerId" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "table" TEXT,
    "version" TEXT,
    "askedAt" DOUBLE PRECISION NOT NULL,
    "text" TEXT,
    "problem" TEXT,

    CONSTRAINT "FileRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MonitoredSchema" (
    "id" SERIAL NOT NULL,
    "environment" TEXT NOT NULL,
    "connection" TEXT NOT NULL,
    "catalog" TEXT NOT NULL,
    "schema" TEXT NOT NULL,
    "suffix" TEXT NOT NULL,
    "include" TEXT NOT NULL,
    "exclude" TEXT NOT NULL,
    "countViews" BOOLEAN NOT NULL,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "askedAt" DOUBLE PRECISION,
    "allDueAt" DOUBLE PRECISION NOT NULL,
    "dueAt" DOUBLE PRECISION NOT NULL,
    "lookedAt" DOUBLE PRECISION,
    "lookMs" DOUBLE PRECISION,
    "queries" INTEGER,
    "error" TEXT,
    "errorSince" DOUBLE PRECISION,

    CONSTRAINT "MonitoredSchema_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MonitoredTable" (
    "id" SERIAL NOT NULL,
    "schemaId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "dataset" TEXT NOT NULL,
    "method" TEXT NOT NULL,
    "lookedAt" DOUBLE PRECISION NOT NULL,
    "everyMs" DOUBLE PRECISION,
    "scanMs" DOUBLE PRECISION NOT NULL,
    "finding" TEXT,
    "state" TEXT NOT NULL,

    CONSTRAINT "MonitoredTable_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Stream" (
    "datasetId" INTEGER NOT NULL,
    "topicId" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "dueAt" DOUBLE PRECISION,
    "state" TEXT NOT NULL,

    CONSTRAINT "Stream_pkey" PRIMARY KEY ("datasetId")
);

-- CreateTable
CREATE TABLE "StreamPartition" (
    "datasetId" INTEGER NOT NULL,
    "topicId" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "next" DOUBLE PRECISION NOT NULL,
    "end" DOUBLE PRECISION NOT NULL,
    "holder" TEXT,

    CONSTRAINT "StreamPartition_pkey" PRIMARY KEY ("datasetId","topicId","partition")
);

-- CreateTable
CREATE TABLE "StreamPeriod" (
    "datasetId" INTEGER NOT NULL,
    "range" TEXT NOT NULL,
    "start" DOUBLE PRECISION NOT NULL,
    "counts" TEXT NOT NULL,

    CONSTRAINT "StreamPeriod_pkey" PRIMARY KEY ("datasetId","range","start")
);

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
CREATE INDEX "Dataset_monitorAt_idx" ON "Dataset"("monitorAt") WHERE ("monitorAt" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Alias_datasetId_idx" ON "Alias"("datasetId");

-- CreateIndex
CREATE INDEX "Check_scope_idx" ON "Check"("scope") WHERE ("scope" IS NOT NULL);

-- CreateIndex
CREATE UNIQUE INDEX "Check_datasetId_name_key" ON "Check"("datasetId", "name");

-- CreateIndex
CREATE INDEX "Run_datasetId_at_idx" ON "Run"("datasetId", "at");

-- CreateIndex
CREATE INDEX "Run_datasetId_key_idx" ON "Run"("datasetId", "key");

-- CreateIndex
CREATE INDEX "Run_datasetId_delivery_idx" ON "Run"("datasetId", "delivery") WHERE ("delivery" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Run_datasetId_delivery_at_idx" ON "Run"("datasetId", "delivery", "at") WHERE ("stopped" = true);

-- CreateIndex
CREATE INDEX "Run_groupId_idx" ON "Run"("groupId") WHERE ("groupId" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Run_updateId_idx" ON "Run"("updateId") WHERE ("updateId" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Run_updateId_status_idx" ON "Run"("updateId", "status") WHERE (stopped OR status IN ('fail', 'error'));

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
CREATE INDEX "Incident_mergedInto_idx" ON "Incident"("mergedInto") WHERE ("mergedInto" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Incident_dueAt_idx" ON "Incident"("dueAt") WHERE ("dueAt" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Incident_regroupAt_idx" ON "Incident"("regroupAt") WHERE ("regroupAt" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Trouble_incidentId_idx" ON "Trouble"("incidentId");

-- CreateIndex
CREATE INDEX "Trouble_datasetId_idx" ON "Trouble"("datasetId");

-- CreateIndex
CREATE INDEX "Trouble_changedAt_idx" ON "Trouble"("changedAt") WHERE ("recoveredAt" IS NULL);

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
CREATE INDEX "QuarantineBlock_datasetId_idx" ON "QuarantineBlock"("datasetId") WHERE (releasing > 0);

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_lastClosedAt_idx" ON "QuarantineBlock"("datasetId", "lastClosedAt") WHERE ("lastClosedAt" IS NOT NULL);

-- CreateIndex
CREATE INDEX "QuarantineBlock_datasetId_erasableAt_idx" ON "QuarantineBlock"("datasetId", "erasableAt") WHERE ("erasableAt" IS NOT NULL);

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

-- AddForeignKey
ALTER TABLE "Identity" ADD CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_madeById_fkey" FOREIGN KEY ("madeById") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;


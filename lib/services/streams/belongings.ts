import type { Belongings } from "@/lib/services/datasets/belongings";
import type { Changes } from "@/lib/services/health/changes";

/** Offsets always come along, so that no topic is counted again. Of two streams, the target's charts stay. */
async function moveStream({ tx }: Changes, from: number, into: number): Promise<void> {
  const { stream, streamPartition, streamPeriod } = tx.prisma;
  const [where, data] = [{ datasetId: from }, { datasetId: into }];
  const taken = await streamPartition.findMany({ where: data, distinct: "topicId", select: { topicId: true } });
  await streamPartition.updateMany({
    where: { ...where, topicId: { notIn: taken.map(({ topicId }) => topicId) } },
    data,
  });
  if ((await stream.count({ where: data })) > 0) return;
  await stream.updateMany({ where, data });
  await streamPeriod.updateMany({ where, data });
}

/** For a dataset whose contract no longer reads a topic. Its offsets stay, in case it does again. */
export async function endStream({ tx }: Changes, datasetId: number): Promise<void> {
  const { count } = await tx.prisma.stream.deleteMany({ where: { datasetId } });
  if (count > 0) await tx.prisma.streamPeriod.deleteMany({ where: { datasetId } });
}

export const STREAM_BELONGINGS: Belongings = {
  tables: ["Stream", "StreamPartition", "StreamPeriod"],
  move: moveStream,
};

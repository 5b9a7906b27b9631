import type { Belongings } from "@/lib/services/datasets/belongings";

export const PROMOTION_BELONGINGS: Belongings = {
  tables: ["Promotion"],
  async move({ tx }, from, into): Promise<void> {
    await tx.prisma.promotion.updateMany({
      where: { datasetId: from, state: { in: ["proposed", "approved"] } },
      data: {
        state: "lapsed",
        outcome: "Its dataset was merged into another, with other runs and perhaps another owner.",
      },
    });
    await tx.prisma.promotion.updateMany({ where: { datasetId: from }, data: { datasetId: into } });
  },
};

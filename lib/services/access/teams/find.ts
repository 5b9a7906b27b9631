import { SluiceError } from "@/lib/model/errors";
import { sameTeam } from "@/lib/model/names";
import type { Team } from "@/lib/platform/generated/sqlite/client";
import type { Transaction } from "@/lib/platform/store/transaction";

export async function findTeams(tx: Transaction, names: string[]): Promise<Team[]> {
  const teams = await tx.prisma.team.findMany();
  const unknown = names.find((name) => !teams.some((team) => sameTeam(team.name, name)));
  if (unknown) throw new SluiceError("invalid", `There is no team named ${unknown}. Create it first.`);
  return teams.filter((team) => names.some((name) => sameTeam(team.name, name)));
}

export async function requireTeam(tx: Transaction, id: number): Promise<Team> {
  const team = await tx.prisma.team.findUnique({ where: { id } });
  if (!team) throw new SluiceError("not_found", `There is no team ${id}.`);
  return team;
}

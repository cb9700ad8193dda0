// The app's own words, and the team's status words, in the reader's language.

import en from "../../locales/en.json";
import ja from "../../locales/ja.json";
import th from "../../locales/th.json";
import { get } from "./api.ts";

const LANGUAGE = "shogun.language";
const dictionaries: Record<string, typeof en> = { en, ja, th };
let own = en;
let team: Record<string, string> = {};

export const languages = { en: "English", ja: "日本語", th: "ไทย" };

/** Speaks the language that was chosen on this device, or else `usual`. */
export function speak(usual: string): string {
  const wanted = localStorage.getItem(LANGUAGE) ?? usual;
  document.documentElement.lang = wanted in dictionaries ? wanted : "en";
  own = dictionaries[wanted] ?? en;
  return document.documentElement.lang;
}

export async function learnTeamWords(language: string): Promise<void> {
  team = await get(`words/${language}`);
}

export function choose(language: string): void {
  localStorage.setItem(LANGUAGE, language);
  location.reload();
}

export function t(key: keyof typeof en): string {
  return own[key];
}

/** An offered answer: translated if it is one of ours, and as it is if an agent wrote it. */
export function optionWord(option: string): string {
  const ours = (["yes", "no", "always", "retry", "cancel"] as const).find((word) => word === option);
  return ours ? t(ours) : option;
}

export function statusWord(status: string): string {
  return team[`status.${status}`] ?? status;
}

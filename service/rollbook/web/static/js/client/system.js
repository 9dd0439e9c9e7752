// A rule system, as `GET /v1/systems` describes it. The page knows none by name.

import { capital, language, say } from "../language.js";
import { ask } from "./api.js";

const loaded = {};

export async function allSystems() {
  const asked = language;
  loaded[asked] ??= (await ask("systems")).items.map((each) => new System(each));
  return loaded[asked];
}

export async function systemNamed(name) {
  const system = (await allSystems()).find((each) => each.id === name);
  if (system) return system;
  throw new Error(
    say(
      "The rule system “{name}” is not installed here.",
      "Le système de règles « {name} » n’est pas installé ici.",
      { name },
    ),
  );
}

class System {
  #words;

  constructor({ words, ...description }) {
    Object.assign(this, description);
    this.#words = new Map(Object.entries(words));
  }

  /** A key can mean two things, so the word for `field.key` wins over the word for `key`. */
  word(key, field) {
    return (
      this.#words.get(`${field}.${key}`) ?? this.#words.get(key) ?? String(key).replaceAll("_", " ")
    );
  }

  /** The same, standing alone: “a success” becomes “Success”. */
  label(key, field) {
    const word = this.word(key, field);
    if (/^d\d+$/.test(word)) return word;
    return capital(/(success|failure)$/.test(key) ? word.replace(/^an? /, "") : word);
  }

  command(type) {
    return this.commands.find((each) => each.type === type);
  }

  statsUnder(options) {
    return this.stats_option ? options[this.stats_option] : this.stats;
  }
}

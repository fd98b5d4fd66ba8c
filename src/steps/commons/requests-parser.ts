import { type ParsedTokenInfo as Token, Tokenizer, TokenType } from "@streamparser/json";
import { formatBytes } from "../../model/units.js";
import { codeOf, InputError, messageOf } from "../../system/errors.js";

export const SHAPE =
  '{"Q1": {"categories": ["Castles"], "commons": ["Described only.jpg"], "files": ["Downloaded too.jpg"]}}';

const LISTS = ["categories", "commons", "files"] as const;
const MAX_NAME_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

const VALUE_KINDS: Partial<Record<TokenType, string>> = {
  [TokenType.LEFT_BRACE]: "object",
  [TokenType.LEFT_BRACKET]: "array",
  [TokenType.STRING]: "string",
  [TokenType.NUMBER]: "number",
  [TokenType.TRUE]: "boolean",
  [TokenType.FALSE]: "boolean",
  [TokenType.NULL]: "null",
};

export type ListName = (typeof LISTS)[number];

export interface RequestsListener {
  /** A key of the file, as typed. The names that follow are its own. */
  onIdentity(typed: string): void;
  onName(list: ListName, name: string): void;
}

/** A rule of the grammar. Each `yield` takes the next token. */
type Rule = Generator<void, void, Token>;

/** Checks the bytes of requests.json as they come, and keeps no more of them than one name. */
export class RequestsParser {
  private readonly tokenizer = new Tokenizer();
  private readonly rule = this.file();
  private readonly keys: (string | number)[] = [];
  private line = 1;
  private bytesSinceToken = 0;
  private isComplete = false;

  constructor(
    private readonly path: string,
    private readonly listener: RequestsListener,
  ) {
    this.rule.next();
    this.tokenizer.onToken = (token) => {
      this.bytesSinceToken = 0;
      this.rule.next(token);
    };
    this.tokenizer.onError = (error) => {
      throw this.explained(error);
    };
  }

  /** The tokenizer counts no lines, so it is given one at a time. */
  write(bytes: Buffer): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      this.tokenizer.write(bytes.subarray(start, end + 1));
      this.bytesSinceToken = 0;
      this.line++;
      start = end + 1;
    }
    this.bytesSinceToken += bytes.length - start;
    this.tokenizer.write(bytes.subarray(start));
    if (this.bytesSinceToken > MAX_NAME_BYTES) {
      throw this.misshapen(
        `a name or a run of white space is longer than the limit of ${formatBytes(MAX_NAME_BYTES)}`,
      );
    }
  }

  end(): void {
    this.tokenizer.end();
    if (!this.isComplete) throw this.notJson("it ends too early");
  }

  private *file(): Rule {
    yield* this.object(yield, (identity, start) => this.subject(identity, start));
    this.isComplete = true;
    throw this.unexpected(yield);
  }

  private subject(identity: string, start: Token): Rule {
    this.listener.onIdentity(identity);
    return this.object(start, (key, listStart) => this.list(key, listStart));
  }

  private *list(key: string, start: Token): Rule {
    const list = LISTS.find((known) => known === key);
    if (!list) {
      this.keys.pop();
      throw this.misshapen(`unknown key ${JSON.stringify(key)}`);
    }
    this.requireValue(start, TokenType.LEFT_BRACKET);
    let token = yield;
    for (let index = 0; token.token !== TokenType.RIGHT_BRACKET; index++) {
      if (index > 0) {
        this.require(token, TokenType.COMMA);
        token = yield;
      }
      this.keys.push(index);
      this.requireValue(token, TokenType.STRING);
      this.listener.onName(list, token.value as string);
      this.keys.pop();
      token = yield;
    }
  }

  private *object(start: Token, value: (key: string, start: Token) => Rule): Rule {
    this.requireValue(start, TokenType.LEFT_BRACE);
    let token = yield;
    for (let index = 0; token.token !== TokenType.RIGHT_BRACE; index++) {
      if (index > 0) {
        this.require(token, TokenType.COMMA);
        token = yield;
      }
      this.require(token, TokenType.STRING);
      const key = token.value as string;
      this.require(yield, TokenType.COLON);
      this.keys.push(key);
      yield* value(key, yield);
      this.keys.pop();
      token = yield;
    }
  }

  private require(token: Token, type: TokenType): void {
    if (token.token !== type) throw this.unexpected(token);
  }

  private requireValue(token: Token, type: TokenType): void {
    if (token.token === type) return;
    const kind = VALUE_KINDS[token.token];
    throw kind ? this.misshapen(`expected ${VALUE_KINDS[type]}, received ${kind}`) : this.unexpected(token);
  }

  private explained(error: Error): InputError {
    if (error instanceof InputError) return error;
    const isOtherEncoding = codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA";
    if (isOtherEncoding || /^Unexpected "[\0þÿ]/.test(error.message)) {
      return new InputError(`${this.path}, line ${this.line}: not JSON in UTF-8. Save the file as UTF-8.`);
    }
    const character = /^Unexpected "(.)"/s.exec(messageOf(error))?.[1];
    if (character === undefined) return this.notJson("it ends too early");
    if (character > "~") return this.notJson("unexpected character, perhaps a curly quotation mark");
    return this.notJson(`unexpected ${JSON.stringify(character)}`);
  }

  private unexpected({ value }: Token): InputError {
    return this.notJson(`unexpected ${JSON.stringify(value).slice(0, 80)}`);
  }

  private notJson(fault: string): InputError {
    return new InputError(
      `${this.path}, line ${this.line}: not JSON in UTF-8 (${fault}). It should look like ${SHAPE}`,
    );
  }

  private misshapen(fault: string): InputError {
    const key = this.keys.length > 0 ? `, key "${this.keys.join(".")}"` : "";
    return new InputError(`${this.path}${key}: ${fault} (line ${this.line}). It should look like ${SHAPE}`);
  }
}

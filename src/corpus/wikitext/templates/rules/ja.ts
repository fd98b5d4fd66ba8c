import type { TemplateRules } from "../locale.js";
import { FRACTION, GLOSSED } from "./common.js";

const DATE = "{integer:1}年{integer:2}月<{integer:3}日>|{date:3,2,1}";

export const ja: TemplateRules = {
  group_mark: ",",
  patterns: {
    "要出典範囲, いつ範囲, 誰範囲, ilq, jis2004フォント, 下げ核, 高線": "{1}",
    "独自研究範囲, 要検証範囲, 疑問点範囲": "{1}",
    "読み仮名, 読み仮名 ruby不使用": GLOSSED,
    分数: FRACTION,
    fontsize: "{2}",
    仮リンク: "{label/1}",
    "birth date, death date, birth date and age, death date and age, 生年月日と年齢": DATE,
    "start date, end date, start date and age, film date, dts": DATE,
  },
};

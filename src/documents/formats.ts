/** They differ in their NIL: bare in 2019, and typed in 2020. */
export const CCKS_FORMATS = ["ccks2019", "ccks2020"] as const;
export type CcksFormat = (typeof CCKS_FORMATS)[number];

export const DOCUMENT_FORMATS = ["text", "jsonl", "csv", ...CCKS_FORMATS] as const;
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number];

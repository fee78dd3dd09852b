const VARIANT = /(?:^|;)\s*(zh(?:-[a-z]+)?|gan(?:-[a-z]+)?)\s*:([^;]*)/g;
const PREFERRED = ["zh-hans", "zh-cn"];

/** One reading of Chinese conversion markup, `-{…}-`, given its parts between pipes. */
export function renderVariants(parts: string[]): string {
  const flags = parts.length > 1 ? parts[0] : "";
  // These flags set a rule for the page or its title, and show nothing.
  if (/[HT-]/.test(flags.replace(/zh-\w+/g, ""))) return "";
  const content = parts.at(-1)!;
  const variants = [...content.matchAll(VARIANT)];
  return (variants.find(([, code]) => PREFERRED.includes(code)) ?? variants[0])?.[2].trim() ?? content;
}

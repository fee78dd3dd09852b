const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function page(title, wikitext, namespace = 0) {
  return `<page><title>${escaped(title)}</title><ns>${namespace}</ns><revision><text>${escaped(wikitext)}</text></revision></page>\n`;
}

export function dump(pages, language = "en") {
  return `<mediawiki xml:lang="${language}">
<siteinfo><base>https://wiki.example/wiki/Main_Page</base><case>first-letter</case>
<namespaces><namespace key="0"/><namespace key="6">Picture</namespace><namespace key="100">Guide</namespace></namespaces></siteinfo>
${pages.join("")}</mediawiki>\n`;
}

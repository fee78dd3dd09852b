const PARTICLE =
  /(?<=\p{L}{2})(?:(?:에서|에게|으로|부터|까지|보다|처럼|[에로와과])[은는도만의서]?|이다|입니다|였다|이며|이고|[은는이가을를의도만])(?![\p{L}\p{N}])/gu;

/** A text with spaces in place of the particles that Korean joins to a name, as in 서울에서. Offsets stay. */
export function withoutParticles(text: string): string {
  return text.replace(PARTICLE, (particle) => " ".repeat(particle.length));
}

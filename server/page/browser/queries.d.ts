/** The bundler reads a query's file as text. */
declare module "#cypher/*" {
  const text: string;
  export default text;
}

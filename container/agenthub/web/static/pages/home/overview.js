export default async function () {
  return [];
}

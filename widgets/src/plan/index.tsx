export const styles = "";

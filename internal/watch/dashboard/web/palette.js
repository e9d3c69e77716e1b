// Every colour is #rrggbb, so that fade can add to it.
export const ink = { floor: "#0e1522", field: "#131e31", grid: "#1c2a42", edge: "#46608a", dim: "#93a3ba", text: "#e8eef7", plan: "#fbbf24", scan: "#86efac" };

// The first two differ in more than red and green, since most battles have two tanks.
const teams = ["#3ddbf0", "#ff7ab6", "#a3e635", "#b69cff", "#ff9f5a", "#5b9dff", "#f5e663", "#3ee6b0"];

export const teamColour = (index) => teams[index % teams.length];

export const fade = (colour, opacity) => colour + Math.round(255 * opacity).toString(16).padStart(2, "0");

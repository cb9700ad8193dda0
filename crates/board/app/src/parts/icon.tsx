const PATHS = {
  home: "M4 11l8-7 8 7M6 10v10h12V10M10 20v-6h4v6",
  terminal: "M3 5h18v14H3zM7 10l3 2.5L7 15M13 15h4",
  team: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  work: "M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z",
  dashboard: "M6 3h9l4 4v14H6zM9 11h7M9 15h7M9 7h3",
  cost: "M4 20h16M7 17v-5M12 17V6M17 17V9",
  microphone: "M9 6a3 3 0 016 0v5a3 3 0 01-6 0zM6 11a6 6 0 0012 0M12 17v4",
  image: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 4M15.5 9h.01",
  back: "M15 5l-7 7 7 7",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

mod brute_force;
mod budget;
mod charts;
mod generate;
mod large;
mod support;
